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
	selectNewestPosts = cql(imagesTable.SelectBuilder(postColumns...).LimitNamed("n").ToCql())
	selectOlderPosts  = cql(imagesTable.SelectBuilder(postColumns...).Where(qb.Lt("ts")).LimitNamed("n").ToCql())
	selectNewerPosts  = cql(imagesTable.SelectBuilder(postColumns...).Where(qb.Gt("ts")).OrderBy("ts", qb.ASC).LimitNamed("n").ToCql())
	updateCaption     = cql(imagesTable.UpdateBuilder("caption").TimestampNamed("at").ToCql())
	updateAlts        = cql(imagesTable.UpdateBuilder("alts").TimestampNamed("at").ToCql())
	emptyPost         = cql(imagesTable.UpdateBuilder().TimestampNamed("at").
				SetLit("caption", "''").SetLit("alts", "[]").SetLit("pictures", "[]").SetLit("deleted", "true").ToCql())

	insertFile  = cql(imageDataTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectFile  = cql(imageDataTable.Get("data"))
	deleteFiles = cql(qb.Delete(imageDataTable.Name()).TimestampNamed("at").Where(qb.Eq("login"), qb.Eq("ts")).ToCql())
)

// AddPost implements store.Posts. The write time is the id's, so a repeat
// changes nothing and loses to any edit.
func (s *Store) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	id, at := gocql.UUID(post.ID.UUID()), post.ID.Time().UnixMicro()
	if post.Deleted {
		at = deletedForGood
	}
	writes := []gocql.BatchEntry{entry(insertPost, append(postValues(post), at)...)}
	for _, file := range files {
		writes = append(writes, entry(insertFile, post.Author, id, file.Position, file.Rendition, file.Data, at))
	}
	return s.writeTogether(ctx, writes)
}

// Post implements store.Posts.
func (s *Store) Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error) {
	posts, err := s.posts(ctx, author, selectPost, string(author), gocql.UUID(id.UUID()))
	if err != nil || len(posts) == 0 {
		return blog.Post{}, false, err
	}
	return posts[0], true, nil
}

// Posts implements store.Posts.
func (s *Store) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	if span.From.IsZero() {
		return s.posts(ctx, author, selectNewestPosts, string(author), span.Limit)
	}
	text := selectOlderPosts
	if span.Ascending {
		text = selectNewerPosts
	}
	return s.posts(ctx, author, text, string(author), gocql.UUID(span.From.UUID()), span.Limit)
}

func (s *Store) posts(ctx context.Context, author blog.Login, text statement, values ...any) (posts []blog.Post, err error) {
	err = s.run(ctx, text, values, func(rows *gocql.Iter) {
		posts = make([]blog.Post, 0, rows.NumRows())
		var row postRow
		for columns := row.columns(); rows.Scan(columns...); {
			posts = append(posts, row.post(author))
		}
	})
	return posts, err
}

// EditPost implements store.Posts.
func (s *Store) EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error {
	// The post may come from an instance whose clock is ahead.
	at := max(time.Now().UnixMicro(), id.Time().UnixMicro()+1)
	var writes []gocql.BatchEntry
	if edit.Caption != nil {
		writes = append(writes, entry(updateCaption, at, *edit.Caption, author, gocql.UUID(id.UUID())))
	}
	if edit.Alts != nil {
		writes = append(writes, entry(updateAlts, at, edit.Alts, author, gocql.UUID(id.UUID())))
	}
	if writes == nil {
		return nil
	}
	return s.writeTogether(ctx, writes)
}

// DeletePost implements store.Posts.
func (s *Store) DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.writeTogether(ctx, deletionOf(author, id))
}

func deletionOf(author blog.Login, id blog.PostID) []gocql.BatchEntry {
	return []gocql.BatchEntry{
		entry(emptyPost, deletedForGood, author, gocql.UUID(id.UUID())),
		entry(deleteFiles, deletedForGood, author, gocql.UUID(id.UUID())),
	}
}

// File implements store.Posts.
func (s *Store) File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) ([]byte, bool, error) {
	var data uncopied
	found, err := s.get(ctx, selectFile, []any{string(author), gocql.UUID(id.UUID()), file.Position, string(file.Rendition)}, &data)
	return data, found, err
}

// uncopied keeps a blob in the driver's buffer, which is made anew for each response.
type uncopied []byte

func (u *uncopied) UnmarshalCQL(_ gocql.TypeInfo, data []byte) error {
	*u = data
	return nil
}
