// Package album holds the rules for albums. Whoever sees an owner's posts sees their
// albums, and in them only the posts that they may see anyway.
package album

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that albums use.
type Store interface {
	PutAlbum(ctx context.Context, album blog.Album, isNew bool) error
	Album(ctx context.Context, ref blog.AlbumRef) (blog.Album, bool, error)
	Albums(ctx context.Context, owner blog.Login, before blog.ID, limit int) ([]blog.Album, error)
	DeleteAlbum(ctx context.Context, ref blog.AlbumRef) error
	AddToAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error
	RemoveFromAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error
	AlbumPosts(ctx context.Context, album blog.AlbumRef, span blog.Span) ([]blog.PostRef, error)
}

// Config is what a Service needs.
type Config struct {
	Store      Store
	Accounts   *account.Service
	Posts      *post.Service
	Visibility *visibility.Rule
	Audit      *audit.Log
	Now        func() time.Time
}

// Service applies the rules.
type Service struct {
	config Config
	ids    blog.IDs
}

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

var errNoAlbum = blog.Errorf(blog.NotFound, "there is no such album")

// Get returns an album. One that viewer may not see is as if absent.
func (s *Service) Get(ctx context.Context, viewer blog.User, ref blog.AlbumRef) (blog.Album, error) {
	owner, album, err := s.stored(ctx, ref)
	if err != nil {
		return blog.Album{}, err
	}
	access, err := s.config.Visibility.For(ctx, viewer).Access(owner)
	if err != nil {
		return blog.Album{}, err
	}
	if access != visibility.Open {
		return blog.Album{}, errNoAlbum
	}
	shown, err := s.isShown(ctx, viewer, album)
	if err != nil {
		return blog.Album{}, err
	}
	if !shown {
		return blog.Album{}, errNoAlbum
	}
	return album, nil
}

func (s *Service) stored(ctx context.Context, ref blog.AlbumRef) (owner blog.User, _ blog.Album, err error) {
	if owner, err = s.config.Accounts.Get(ctx, ref.Owner, blog.NotFound); err != nil {
		return owner, blog.Album{}, err
	}
	album, found, err := s.config.Store.Album(ctx, blog.AlbumRef{Owner: owner.Login, ID: ref.ID})
	if err != nil {
		return owner, album, err
	}
	if !found {
		return owner, album, errNoAlbum
	}
	return owner, album, nil
}

// isShown keeps an import's titles as private as its posts.
func (s *Service) isShown(ctx context.Context, viewer blog.User, album blog.Album) (bool, error) {
	if !album.Imported || viewer.Login == album.Owner {
		return true, nil
	}
	cover, err := s.Cover(ctx, viewer, album)
	return cover != nil, err
}

// Of yields those of a user's albums that are before an id, newest first.
func (s *Service) Of(ctx context.Context, viewer blog.User, login blog.Login, before blog.ID) iter.Seq2[blog.Album, error] {
	owner, err := s.config.Accounts.Get(ctx, login, blog.NotFound)
	if err != nil {
		return blog.Failed[blog.Album](err)
	}
	filter := s.config.Visibility.For(ctx, viewer)
	if err := filter.CheckLists(owner); err != nil {
		return blog.Failed[blog.Album](err)
	}
	return func(yield func(blog.Album, error) bool) {
		if access, _ := filter.Access(owner); access != visibility.Open { // CheckLists has met any error.
			return
		}
		for album, err := range blog.WalkAlbums(ctx, owner.Login, before, s.config.Store.Albums) {
			if err != nil {
				yield(album, err)
				return
			}
			shown, err := s.isShown(ctx, viewer, album)
			if err != nil {
				yield(blog.Album{}, err)
				return
			}
			if shown && !yield(album, nil) {
				return
			}
		}
	}
}

// coverCandidates bounds the posts that are read to find one that a viewer may see.
const coverCandidates = 8

// Cover returns one of the newest posts that viewer sees in an album which they see, or nil.
func (s *Service) Cover(ctx context.Context, viewer blog.User, album blog.Album) (*blog.Post, error) {
	holds, err := s.holds(ctx, album)
	if err != nil {
		return nil, err
	}
	refs, err := s.config.Store.AlbumPosts(ctx, album.AlbumRef, blog.Span{Limit: coverCandidates})
	for one := range slices.Chunk(refs, 1) {
		posts, err := s.config.Posts.GetAll(ctx, viewer, one)
		if err != nil {
			return nil, err
		}
		if len(posts) > 0 && holds(posts[0]) {
			return posts[0], nil
		}
	}
	return nil, err
}

// Posts returns viewer's page of an album.
func (s *Service) Posts(ctx context.Context, viewer blog.User, ref blog.AlbumRef, query blog.PageQuery) (blog.Page, error) {
	album, err := s.Get(ctx, viewer, ref)
	if err != nil {
		return blog.Page{}, err
	}
	holds, err := s.holds(ctx, album)
	if err != nil {
		return blog.Page{}, err
	}
	read := func(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
		return s.config.Store.AlbumPosts(ctx, album.AlbumRef, span)
	}
	return s.config.Posts.Resolve(ctx, viewer, post.Pointers{Read: read, List: visibility.ProfileList, Holds: holds}, query)
}

// holds leaves out, for everyone, the posts of those whom a block parts from the owner, who could not see them to take them out.
func (s *Service) holds(ctx context.Context, album blog.Album) (func(*blog.Post) bool, error) {
	owners, err := s.config.Visibility.Relationships(ctx, album.Owner)
	return func(post *blog.Post) bool { return !owners.Blocked(post.Author) }, err
}
