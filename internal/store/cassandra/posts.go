package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	imagesTable = table.New(table.Metadata{
		Name:    "images",
		Columns: append([]string{"login"}, postColumns...),
		PartKey: []string{"login"},
		SortKey: []string{"ts"},
	})
	imageDataTable = table.New(table.Metadata{
		Name:    "image_data",
		Columns: []string{"login", "ts", "position", "rendition", "data"},
		PartKey: []string{"login"},
		SortKey: []string{"ts", "position", "rendition"},
	})

	insertPost        = cql(imagesTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectPost        = cql(imagesTable.Get(postColumns...))
	selectNewestPosts = cql(imagesTable.SelectBuilder(postColumns...).LimitNamed("limit").ToCql())
	selectOlderPosts  = cql(imagesTable.SelectBuilder(postColumns...).Where(qb.Lt("ts")).LimitNamed("limit").ToCql())
	selectNewerPosts  = cql(imagesTable.SelectBuilder(postColumns...).Where(qb.Gt("ts")).OrderBy("ts", qb.ASC).LimitNamed("limit").ToCql())
	markUndone        = cql(imagesTable.UpdateBuilder().TimestampNamed("at").SetLit("undone", "true").ToCql())
	emptyPost         = cql(imagesTable.UpdateBuilder().TimestampNamed("at").
				SetLit("caption", "''").SetLit("warning", "''").SetLit("alts", "[]").SetLit("pictures", "[]").SetLit("deleted", "true").ToCql())

	insertFile  = cql(imageDataTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectFile  = cql(imageDataTable.Get("data"))
	deleteFiles = cql(qb.Delete(imageDataTable.Name()).TimestampNamed("at").Where(qb.Eq("login"), qb.Eq("ts")).ToCql())
)

type fileRow struct {
	Position  int
	Rendition blog.Rendition
	Data      []byte
}

// postKey names a post and, for a write, its time.
func postKey(author blog.Login, id blog.PostID, at int64) qb.M {
	return qb.M{"login": author, "ts": timeUUID(id), "at": at}
}

// AddPost implements store.Posts. The write time is the id's, so a repeat
// changes nothing and loses to any edit.
func (s *Store) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	at := post.ID.Time().UnixMicro()
	if post.Deleted {
		at = deletedForGood
	}
	key := postKey(post.Author, post.ID, at)
	writes := []bound{insertPost.withRow(rowOfPost(post), key)}
	for _, file := range files {
		writes = append(writes, insertFile.withRow(fileRow{file.Position, file.Rendition, file.Data}, key))
	}
	return s.writeTogether(ctx, writes...)
}

// Post implements store.Posts.
func (s *Store) Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error) {
	row, found, err := get[postRow](ctx, s, selectPost.with(postKey(author, id, 0)))
	if !found {
		return blog.Post{}, false, err
	}
	return row.postBy(author), true, nil
}

// Posts implements store.Posts.
func (s *Store) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	page := selectOlderPosts
	if span.From.IsZero() {
		page = selectNewestPosts
	} else if span.Ascending {
		page = selectNewerPosts
	}
	values := qb.M{"login": author, "ts": timeUUID(span.From), "limit": span.Limit}
	return listAs(ctx, s, page.with(values), func(row postRow) blog.Post { return row.postBy(author) })
}

// DeletePost implements store.Posts.
func (s *Store) DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.writeTogether(ctx, deletionOf(author, id)...)
}

// UndoPost implements store.Posts.
func (s *Store) UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.writeTogether(ctx, append(deletionOf(author, id), markUndone.with(postKey(author, id, deletedForGood)))...)
}

func deletionOf(author blog.Login, id blog.PostID) []bound {
	key := postKey(author, id, deletedForGood)
	return []bound{emptyPost.with(key), deleteFiles.with(key)}
}

// File implements store.Posts.
func (s *Store) File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) ([]byte, bool, error) {
	return get[uncopied](ctx, s, selectFile.withRow(fileRow{Position: file.Position, Rendition: file.Rendition}, postKey(author, id, 0)))
}

// uncopied keeps a blob in the driver's buffer, which is made anew for each response.
type uncopied []byte

func (u *uncopied) UnmarshalCQL(_ gocql.TypeInfo, data []byte) error {
	*u = data
	return nil
}
