package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

const selectAlbums = "SELECT login, id, title, shared, imported FROM albums WHERE login = ?"

func scanAlbum(rows *sql.Rows) (a blog.Album, err error) {
	err = rows.Scan(&a.Owner, (*idColumn)(&a.ID), &a.Title, &a.Shared, &a.Imported)
	return a, err
}

// PutAlbum implements store.Albums.
func (s *Store) PutAlbum(ctx context.Context, a blog.Album, isNew bool) error {
	statement := "UPDATE albums SET (title, shared, imported) = (?3, ?4, ?5) WHERE login = ?1 AND id = ?2"
	if isNew {
		statement = "REPLACE INTO albums SELECT ?1, ?2, ?3, ?4, ?5 WHERE " + notDeleted
	}
	return s.add(ctx, ordinary, statement, a.Owner, a.ID.SortKey(), a.Title, a.Shared, a.Imported)
}

// Album implements store.Albums.
func (s *Store) Album(ctx context.Context, ref blog.AlbumRef) (blog.Album, bool, error) {
	return get(ctx, s, scanAlbum, selectAlbums+" AND id = ?", ref.Owner, ref.ID.SortKey())
}

// Albums implements store.Albums.
func (s *Store) Albums(ctx context.Context, owner blog.Login, before blog.ID, limit int) ([]blog.Album, error) {
	end, values := within("id", blog.Span{From: blog.PostID(before), Limit: limit}, owner)
	return list(ctx, s, scanAlbum, selectAlbums+end, values...)
}

// DeleteAlbum implements store.Albums.
func (s *Store) DeleteAlbum(ctx context.Context, ref blog.AlbumRef) error {
	return s.exec(ctx, "DELETE FROM album_posts WHERE login = ?1 AND album = ?2; DELETE FROM albums WHERE login = ?1 AND id = ?2", ref.Owner, ref.ID.SortKey())
}

// AddToAlbum implements store.Albums.
func (s *Store) AddToAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error {
	return s.add(ctx, ordinary, "REPLACE INTO album_posts SELECT login, id, ?2, ?1 FROM albums WHERE login = ?3 AND id = ?4 AND "+notDeleted,
		post.Author, post.ID.SortKey(), album.Owner, album.ID.SortKey())
}

// RemoveFromAlbum implements store.Albums.
func (s *Store) RemoveFromAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error {
	return s.exec(ctx, "DELETE FROM album_posts WHERE login = ? AND album = ? AND ts = ? AND author = ?", album.Owner, album.ID.SortKey(), post.ID.SortKey(), post.Author)
}

// AlbumPosts implements store.Albums.
func (s *Store) AlbumPosts(ctx context.Context, album blog.AlbumRef, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span, album.Owner, album.ID.SortKey())
	return list(ctx, s, scanRef, "SELECT author, ts FROM album_posts WHERE login = ? AND album = ?"+end, values...)
}
