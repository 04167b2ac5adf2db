package cassandra

import (
	"context"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	albumColumns = []string{"login", "id", "title", "shared", "imported", "written"}
	albumsTable  = table.New(table.Metadata{Name: "albums", Columns: albumColumns, PartKey: albumColumns[:1], SortKey: albumColumns[1:2]})

	insertAlbum  = cql(albumsTable.InsertBuilder().TimestampNamed("written").ToCql())
	deleteAlbum  = cql(albumsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectAlbum  = cql(albumsTable.Get(albumColumns...))
	selectAlbums = spansOf(func() *qb.SelectBuilder { return albumsTable.SelectBuilder(albumColumns...) }, "id")

	placeColumns    = []string{"login", "album", "ts", "author"}
	albumPostsTable = table.New(table.Metadata{Name: "album_posts", Columns: placeColumns, PartKey: placeColumns[:2], SortKey: placeColumns[2:]})
	postAlbumsTable = table.New(table.Metadata{Name: "post_albums", Columns: placeColumns, PartKey: placeColumns[3:], SortKey: []string{"ts", "login", "album"}})

	insertAlbumPost  = cql(albumPostsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteAlbumPost  = cql(albumPostsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectAlbumPosts = spansOf(func() *qb.SelectBuilder { return albumPostsTable.SelectBuilder("ts", "author") }, "ts")
	deleteAlbumPosts = cql(qb.Delete(albumPostsTable.Name()).TimestampNamed("at").Where(qb.Eq("login"), qb.Eq("album")).ToCql())
	insertPostAlbum  = cql(postAlbumsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deletePostAlbum  = cql(postAlbumsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectPostAlbums = cql(postAlbumsTable.SelectBuilder(placeColumns...).Where(qb.Eq("ts")).ToCql())
)

type albumRow struct {
	Login            blog.Login
	ID               gocql.UUID
	Title            string
	Shared, Imported bool
	Written          int64
}

func keyOfAlbum(ref blog.AlbumRef) albumRow { return albumRow{Login: ref.Owner, ID: timeUUID(ref.ID)} }

func (r albumRow) album() blog.Album {
	return blog.Album{AlbumRef: blog.AlbumRef{Owner: r.Login, ID: blog.IDFromUUID(r.ID)}, Title: r.Title, Shared: r.Shared, Imported: r.Imported}
}

// placeRow is a post's place in an album.
type placeRow struct {
	Login, Author blog.Login
	Album         gocql.UUID
	Post          gocql.UUID `db:"ts"`
}

func placeOf(album blog.AlbumRef, post blog.PostRef) placeRow {
	return placeRow{Login: album.Owner, Album: timeUUID(album.ID), Author: post.Author, Post: timeUUID(post.ID)}
}

// PutAlbum implements store.Albums. An edit is written later than the row was, whatever the clocks say.
func (s *Store) PutAlbum(ctx context.Context, album blog.Album, _ bool) error {
	row := keyOfAlbum(album.AlbumRef)
	old, _, err := get[albumRow](ctx, s, selectAlbum.withRow(row, nil))
	if err != nil {
		return err
	}
	row.Title, row.Shared, row.Imported, row.Written = album.Title, album.Shared, album.Imported, max(time.Now().UnixMicro(), old.Written+1)
	return s.write(ctx, insertAlbum.withRow(row, nil))
}

// Album implements store.Albums.
func (s *Store) Album(ctx context.Context, ref blog.AlbumRef) (blog.Album, bool, error) {
	row, found, err := get[albumRow](ctx, s, selectAlbum.withRow(keyOfAlbum(ref), nil))
	if !found {
		return blog.Album{}, false, err
	}
	return row.album(), true, nil
}

// Albums implements store.Albums.
func (s *Store) Albums(ctx context.Context, owner blog.Login, before blog.ID, limit int) ([]blog.Album, error) {
	page, from := selectAlbums.of(blog.Span{From: blog.PostID(before)})
	return listAs(ctx, s, page.with(qb.M{"login": owner, "id": timeUUID(from), "limit": limit}), albumRow.album)
}

// DeleteAlbum implements store.Albums. What leads to a row goes after it.
func (s *Store) DeleteAlbum(ctx context.Context, ref blog.AlbumRef) error {
	gone := qb.M{"at": deletedForGood}
	err := eraseEach(ctx, blog.WalkAlbumPosts(ctx, ref, s.AlbumPosts), func(ctx context.Context, post blog.PostRef) error {
		return s.write(ctx, deletePostAlbum.withRow(placeOf(ref, post), gone))
	})
	if err != nil {
		return err
	}
	if err := s.write(ctx, deleteAlbumPosts.withRow(placeOf(ref, blog.PostRef{}), gone)); err != nil {
		return err
	}
	return s.write(ctx, deleteAlbum.withRow(keyOfAlbum(ref), gone))
}

// AddToAlbum implements store.Albums. The post's own row comes first and goes last, so that its purge finds every pointer.
func (s *Store) AddToAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error {
	row, at := placeOf(album, post), writtenNow()
	if err := s.write(ctx, insertPostAlbum.withRow(row, at)); err != nil {
		return err
	}
	return s.write(ctx, insertAlbumPost.withRow(row, at))
}

// RemoveFromAlbum implements store.Albums.
func (s *Store) RemoveFromAlbum(ctx context.Context, album blog.AlbumRef, post blog.PostRef) error {
	return s.removePlace(ctx, placeOf(album, post), writtenNow())
}

func (s *Store) removePlace(ctx context.Context, row placeRow, at qb.M) error {
	if err := s.write(ctx, deleteAlbumPost.withRow(row, at)); err != nil {
		return err
	}
	return s.write(ctx, deletePostAlbum.withRow(row, at))
}

// AlbumPosts implements store.Albums.
func (s *Store) AlbumPosts(ctx context.Context, album blog.AlbumRef, span blog.Span) ([]blog.PostRef, error) {
	page, from := selectAlbumPosts.of(span)
	return listAs(ctx, s, page.withRow(placeOf(album, blog.PostRef{ID: from}), qb.M{"limit": span.Limit}), pointerRow.post)
}

// eraseFromAlbums takes a post out of all that have it.
func (s *Store) eraseFromAlbums(ctx context.Context, post blog.PostRef) error {
	rows, err := list[placeRow](ctx, s, selectPostAlbums.withRow(placeOf(blog.AlbumRef{}, post), nil))
	for _, row := range rows {
		if err := s.removePlace(ctx, row, forGood); err != nil {
			return err
		}
	}
	return err
}

func (s *Store) eraseAlbums(ctx context.Context, login blog.Login) error {
	for album, err := range blog.WalkAlbums(ctx, login, blog.ID{}, s.Albums) {
		if err != nil {
			return err
		}
		if err := s.DeleteAlbum(ctx, album.AlbumRef); err != nil {
			return err
		}
	}
	return nil
}
