package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Albums holds albums, and pointers to their posts. Purging a post or a user removes their pointers.
type Albums interface {
	// PutAlbum adds or replaces one. It does not bring back one that has been deleted since it was read.
	PutAlbum(ctx context.Context, album blog.Album, isNew bool) error
	Album(ctx context.Context, ref blog.AlbumRef) (album blog.Album, found bool, err error)
	// Albums pages through those of a user's that are before an id, newest first. A zero id starts at the newest.
	Albums(ctx context.Context, owner blog.Login, before blog.ID, limit int) ([]blog.Album, error)
	// DeleteAlbum removes its pointers too.
	DeleteAlbum(ctx context.Context, ref blog.AlbumRef) error

	AddToAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error
	RemoveFromAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error
	// AlbumPosts pages through an album's pointers, by their ids.
	AlbumPosts(ctx context.Context, album blog.AlbumRef, span blog.Span) ([]blog.PostRef, error)
}
