package cassandra

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	selectPostToEdit = cql(imagesTable.Get("ts", "deleted", "visibility", "origin", "edited_at", "written"))
	describePost     = cql(imagesTable.UpdateBuilder("described").TimestampNamed("at").ToCql())
)

// postToEdit returns what an edit needs of a post, and the earliest write time that outlasts its last write.
func (s *Store) postToEdit(ctx context.Context, author blog.Login, id blog.PostID) (post blog.Post, next int64, found bool, _ error) {
	row, found, err := get[postRow](ctx, s, selectPostToEdit.with(postKey(author, id, 0)))
	post = blog.Post{Visibility: store.Visibility(row.Visibility), Origin: blog.Origin(row.Origin), EditedAt: store.TimeOfMilliseconds(row.EditedAt)}
	return post, max(row.Written, id.Time().UnixMicro()) + 1, found && !row.Deleted, err
}

func (s *Store) updatePost(ctx context.Context, author blog.Login, id blog.PostID, at int64, values qb.M) error {
	values["written"] = at
	update := cql(imagesTable.UpdateBuilder(slices.Sorted(maps.Keys(values))...).TimestampNamed("at").ToCql())
	maps.Copy(values, postKey(author, id, at))
	return s.writeTogether(ctx, update.with(values), voidCheckpoint(author))
}

// EditPost implements store.Posts.
func (s *Store) EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error {
	_, next, found, err := s.postToEdit(ctx, author, id)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	values := store.EditedColumns(edit)
	if edit.Alts != nil {
		values["alts"] = edit.Alts
	}
	if edit.Images != nil {
		values["described"] = store.EncodeImages(edit.Images)
	}
	return s.updatePost(ctx, author, id, max(time.Now().UnixMicro(), next+1), values)
}

// WidenPost implements store.Posts. Its write time is the least that will do, so any edit is later.
func (s *Store) WidenPost(ctx context.Context, author blog.Login, id blog.PostID, asked blog.Visibility) error {
	post, next, found, err := s.postToEdit(ctx, author, id)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	return s.updatePost(ctx, author, id, next, qb.M{"visibility": post.Widened(asked).String()})
}

// ReleasePost implements store.Posts. Its write time is as WidenPost's.
func (s *Store) ReleasePost(ctx context.Context, seen *blog.Post) error {
	post, next, found, err := s.postToEdit(ctx, seen.Author, seen.ID)
	if err != nil {
		return err
	}
	if !found || post.Visibility != seen.Visibility || !post.EditedAt.Equal(seen.EditedAt) {
		return nil
	}
	return s.updatePost(ctx, seen.Author, seen.ID, next, qb.M{"held": false})
}

// DescribePost implements store.Posts. It is written just after the post was, and so before any edit.
func (s *Store) DescribePost(ctx context.Context, post *blog.Post) error {
	return s.write(ctx, describePost.withRow(rowOfPost(post), postKey(post.Author, post.ID, post.ID.Time().UnixMicro()+1)))
}
