package album

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// Filler puts an import's posts in its owner's albums, which it finds or makes by their titles.
type Filler struct {
	service *Service
	owner   blog.Login

	mu sync.Mutex
	// byTitle is nil until it is first needed.
	byTitle map[string]blog.AlbumRef
}

// Filler returns one for a single import.
func (s *Service) Filler(owner blog.Login) *Filler { return &Filler{service: s, owner: owner} }

// Add fails with blog.SubscriptionLimit if there is no room for another album, and with blog.InvalidParameter for what cannot be a title.
func (f *Filler) Add(ctx context.Context, title string, post blog.PostID) error {
	album, err := f.albumOf(ctx, title)
	if err != nil {
		return err
	}
	return f.service.config.Store.AddToAlbum(ctx, album, blog.PostRef{Author: f.owner, ID: post})
}

func (f *Filler) albumOf(ctx context.Context, typed string) (blog.AlbumRef, error) {
	title, err := cleanTitle(typed)
	if err != nil {
		return blog.AlbumRef{}, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byTitle == nil {
		albums, err := f.service.config.Store.Albums(ctx, f.owner, blog.ID{}, blog.MaxAlbums)
		if err != nil {
			return blog.AlbumRef{}, err
		}
		f.byTitle = map[string]blog.AlbumRef{}
		for _, album := range albums {
			f.byTitle[album.Title] = album.AlbumRef
		}
	}
	if known, found := f.byTitle[title]; found {
		return known, nil
	}
	if len(f.byTitle) == blog.MaxAlbums {
		return blog.AlbumRef{}, errTooMany
	}
	album, err := f.service.Create(ctx, blog.Album{AlbumRef: blog.AlbumRef{Owner: f.owner}, Title: title, Imported: true})
	if err != nil {
		return blog.AlbumRef{}, err
	}
	f.byTitle[title] = album.AlbumRef
	return album.AlbumRef, nil
}
