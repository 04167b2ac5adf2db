package blog

import (
	"context"
	"iter"
)

// MaxAlbums is how many one user may have.
const MaxAlbums = 1000

// AlbumRef names an album.
type AlbumRef struct {
	Owner Login
	ID    ID
}

// Album is a named set of posts, which are shown in the order of their dates.
type Album struct {
	AlbumRef
	Title string
	// Shared lets those who see the album add posts of their own.
	Shared bool
	// Imported means that its title came from an archive, so others see it only together with one of its posts.
	Imported bool
}

// WalkAlbums yields those of a user's albums that are before an id, newest first.
func WalkAlbums(ctx context.Context, owner Login, before ID, read func(context.Context, Login, ID, int) ([]Album, error)) iter.Seq2[Album, error] {
	return Walk(before, func(a Album) ID { return a.ID }, func(before ID, limit int) ([]Album, error) { return read(ctx, owner, before, limit) })
}

// WalkAlbumPosts yields an album's pointers, newest first.
func WalkAlbumPosts(ctx context.Context, album AlbumRef, read func(context.Context, AlbumRef, Span) ([]PostRef, error)) iter.Seq2[PostRef, error] {
	return Walk(PostID{}, func(ref PostRef) PostID { return ref.ID }, func(from PostID, limit int) ([]PostRef, error) {
		return read(ctx, album, Span{From: from, Limit: limit})
	})
}
