package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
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
	selectPost        = cql(imagesTable.Get(readColumns...))
	selectNewestPosts = cql(imagesTable.SelectBuilder(readColumns...).LimitNamed("limit").ToCql())
	selectOlderPosts  = cql(imagesTable.SelectBuilder(readColumns...).Where(qb.Lt("ts")).LimitNamed("limit").ToCql())
	selectNewerPosts  = cql(imagesTable.SelectBuilder(readColumns...).Where(qb.Gt("ts")).OrderBy("ts", qb.ASC).LimitNamed("limit").ToCql())
	markUndone        = cql(imagesTable.UpdateBuilder().TimestampNamed("at").SetLit("undone", "true").ToCql())
	emptyPost         = cql(imagesTable.UpdateBuilder().TimestampNamed("at").
				SetLit("caption", "''").SetLit("warning", "''").SetLit("alts", "[]").SetLit("pictures", "[]").SetLit("described", "''").
				SetLit("uri", "''").SetLit("repost_of", "''").SetLit("deleted", "true").ToCql())

	insertFile = cql(imageDataTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectFile = cql(imageDataTable.SelectBuilder("data").
			Where(qb.Eq("ts"), qb.Eq("position"), qb.GtOrEqNamed("rendition", "first"), qb.LtOrEqNamed("rendition", "last")).ToCql())
	deleteFiles = cql(qb.Delete(imageDataTable.Name()).TimestampNamed("at").Where(qb.Eq("login"), qb.Eq("ts")).ToCql())
)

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
	for _, row := range store.FileRows(files) {
		writes = append(writes, insertFile.withRow(row, key))
	}
	if store.VoidsCheckpoint(post.ID) {
		writes = append(writes, voidCheckpoint(post.Author))
	}
	return s.writeTogether(ctx, writes...)
}

// Post implements store.Posts.
func (s *Store) Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error) {
	row, found, err := get[postRow](ctx, s, selectPost.with(postKey(author, id, 0)))
	if !found {
		return blog.Post{}, false, err
	}
	post, err := row.postBy(author)
	return post, true, err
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
	rows, err := list[postRow](ctx, s, page.with(values))
	if err != nil {
		return nil, err
	}
	posts := make([]blog.Post, len(rows))
	for i, row := range rows {
		if posts[i], err = row.postBy(author); err != nil {
			return nil, err
		}
	}
	return posts, nil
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
	return []bound{emptyPost.with(key), deleteFiles.with(key), voidCheckpoint(author)}
}

// OldestTrashed implements store.Posts.
func (*Store) OldestTrashed(context.Context) (blog.PostRef, bool, error) {
	return blog.PostRef{}, false, nil
}

// File implements store.Posts.
func (s *Store) File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error) {
	return store.ReadFile(file.Rendition, part, func(first, last string) ([][]byte, error) {
		values := qb.M{"login": post.Author, "ts": timeUUID(post.ID), "position": file.Position, "first": first, "last": last}
		return listAs(ctx, s, selectFile.with(values), func(chunk uncopied) []byte { return chunk })
	})
}

// uncopied keeps a blob in the driver's buffer, which is made anew for each response.
type uncopied []byte

func (u *uncopied) UnmarshalCQL(_ gocql.TypeInfo, data []byte) error {
	*u = data
	return nil
}
