package backup

import (
	"context"
	"errors"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

var albumSection = section{
	blank: func() record { return &albumRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			return writeAll(d, blog.WalkAlbums(ctx, login, blog.ID{}, d.Store.Albums), func(a blog.Album) record {
				return &albumRecord{Login: a.Owner, ID: a.ID, Title: a.Title, Shared: a.Shared, Imported: a.Imported}
			})
		})
	},
}

type albumRecord struct {
	Login    blog.Login `json:"login"`
	ID       blog.ID    `json:"id"`
	Title    string     `json:"title"`
	Shared   bool       `json:"shared,omitzero"`
	Imported bool       `json:"imported,omitzero"`
}

func (*albumRecord) kind() string          { return "album" }
func (r *albumRecord) users() []blog.Login { return []blog.Login{r.Login} }

func (r *albumRecord) check() error {
	if r.ID.IsZero() {
		return errors.New("an album needs an id")
	}
	return nil
}

func (r *albumRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	ref := blog.AlbumRef{Owner: r.Login, ID: r.ID}
	_, there, err := to.Store.Album(ctx, ref)
	if err != nil {
		return false, err
	}
	if there || !to.admits(r) {
		return false, nil
	}
	return true, to.Store.PutAlbum(ctx, blog.Album{AlbumRef: ref, Title: r.Title, Shared: r.Shared, Imported: r.Imported}, true)
}

var albumPostSection = section{
	blank: func() record { return &albumPostRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			for album, err := range blog.WalkAlbums(ctx, login, blog.ID{}, d.Store.Albums) {
				if err != nil {
					return err
				}
				err := writeAll(d, blog.WalkAlbumPosts(ctx, album.AlbumRef, d.Store.AlbumPosts), func(post blog.PostRef) record {
					return &albumPostRecord{Login: login, Album: album.ID, Author: post.Author, Post: post.ID}
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	},
}

// albumPostRecord is a post's place in an album of Login's.
type albumPostRecord struct {
	Login  blog.Login  `json:"login"`
	Album  blog.ID     `json:"album"`
	Author blog.Login  `json:"author"`
	Post   blog.PostID `json:"post"`
}

func (*albumPostRecord) kind() string          { return "album_post" }
func (r *albumPostRecord) users() []blog.Login { return []blog.Login{r.Login, r.Author} }

func (r *albumPostRecord) check() error {
	if r.Album.IsZero() || r.Post.IsZero() {
		return errors.New("a post's place in an album needs both their ids")
	}
	return nil
}

func (r *albumPostRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	album, ref := blog.AlbumRef{Owner: r.Login, ID: r.Album}, blog.PostRef{Author: r.Author, ID: r.Post}
	_, hasAlbum, err := to.Store.Album(ctx, album)
	if err != nil {
		return false, err
	}
	post, hasPost, err := to.Store.Post(ctx, ref.Author, ref.ID)
	if err != nil {
		return false, err
	}
	near, err := to.Store.AlbumPosts(ctx, album, blog.Span{From: blog.FirstPostIDAt(ref.ID.Time()), Ascending: true, Limit: 16})
	if err != nil {
		return false, err
	}
	if slices.Contains(near, ref) || !to.admits(r) || !hasAlbum || !hasPost || post.Deleted {
		return false, nil
	}
	return true, to.Store.AddToAlbum(ctx, album, ref)
}
