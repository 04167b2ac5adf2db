package cassandra

import (
	"context"
	"encoding/hex"
	"iter"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	reactionColumns = []string{"author", "ts", "kind", "item", "login", "body", "followers_only", "stands", "written"}
	reactionsTable  = table.New(table.Metadata{
		Name:    "reactions",
		Columns: reactionColumns,
		PartKey: []string{"author", "ts"},
		SortKey: []string{"kind", "item"},
	})
	pointerColumns = []string{"login", "kind", "ts", "author", "item", "stands", "written"}
	pointersTable  = table.New(table.Metadata{
		Name:    "reactions_by_user",
		Columns: pointerColumns,
		PartKey: []string{"login"},
		SortKey: []string{"kind", "ts", "author", "item"},
	})

	insertReaction  = cql(reactionsTable.InsertBuilder().TimestampNamed("written").ToCql())
	selectReaction  = cql(reactionsTable.Get(reactionColumns...))
	selectReactions = cql(reactionsTable.SelectBuilder(reactionColumns...).Where(qb.Eq("kind"), qb.Gt("item")).LimitNamed("limit").ToCql())
	selectEarlier   = cql(reactionsTable.SelectBuilder("login").Where(qb.Eq("kind"), qb.Lt("item")).OrderBy("kind", qb.DESC).OrderBy("item", qb.DESC).LimitNamed("limit").ToCql())

	insertPointer      = cql(pointersTable.InsertBuilder().TimestampNamed("written").ToCql())
	selectPointer      = cql(pointersTable.Get(pointerColumns...))
	selectPointersTo   = cql(pointersTable.SelectBuilder(pointerColumns...).Where(qb.Eq("kind"), qb.InNamed("ts", "ids")).ToCql())
	selectPointersPast = spansOf(func() *qb.SelectBuilder { return pointersTable.SelectBuilder(pointerColumns...).Where(qb.Eq("kind")) }, "kind", "ts")
	selectPointers     = cql(
		"SELECT login, kind, ts, author, item, stands, written FROM reactions_by_user WHERE login = ? AND (kind, ts, author, item) > (?, ?, ?, ?) LIMIT ?",
		[]string{"login", "kind", "ts", "author", "item", "limit"})
)

// reactionRow is a like, a comment or a repost. Without its Body it is the pointer in its user's own partition.
type reactionRow struct {
	Author blog.Login
	Post   gocql.UUID `db:"ts"`
	Kind   blog.Counted
	// Item is a like's login, or a comment's id in a form that sorts by time.
	Item          string
	Login         blog.Login
	Body          string
	FollowersOnly bool
	Stands        bool
	Written       int64
}

func likeRow(post blog.PostRef, login blog.Login) reactionRow {
	return reactionRow{Author: post.Author, Post: timeUUID(post.ID), Kind: blog.Likes, Item: string(login), Login: login}
}

func commentRow(c blog.Comment) reactionRow {
	return reactionRow{
		Author: c.Post.Author, Post: timeUUID(c.Post.ID), Kind: blog.Comments, Item: hex.EncodeToString(c.ID.SortKey()),
		Login: c.Login, Body: c.Text, FollowersOnly: c.FollowersOnly, Stands: true, Written: c.ID.Time().UnixMicro(),
	}
}

func (r reactionRow) post() blog.PostRef {
	return blog.PostRef{Author: r.Author, ID: blog.PostIDFromUUID(r.Post)}
}

func (r reactionRow) like() blog.Like {
	return blog.Like{Post: r.post(), Login: r.Login, At: time.UnixMicro(r.Written).UTC()}
}

// comment has no ID if the row is a like.
func (r reactionRow) comment() blog.Comment {
	c := blog.Comment{Post: r.post(), Login: r.Login, Text: r.Body, FollowersOnly: r.FollowersOnly}
	if key, _ := hex.DecodeString(r.Item); r.Kind == blog.Comments && len(key) == 16 {
		c.ID = blog.ID(blog.PostIDFromSortKey([16]byte(key)))
	}
	return c
}

// putReaction writes the pointer first, by which the user's deletion finds the other row.
func (s *Store) putReaction(ctx context.Context, row reactionRow) error {
	if err := s.write(ctx, insertPointer.withRow(row, nil)); err != nil {
		return err
	}
	return s.write(ctx, insertReaction.withRow(row, nil))
}

// reactionsAfter yields the rows of one post and kind that follow a given one, standing or not.
func (s *Store) reactionsAfter(ctx context.Context, after reactionRow, firstRead int) iter.Seq2[reactionRow, error] {
	return walkRows(after, firstRead, func(after reactionRow, limit int) ([]reactionRow, error) {
		return list[reactionRow](ctx, s, selectReactions.withRow(after, qb.M{"limit": limit}))
	})
}

// pointersOf yields all of a user's, standing or not.
func (s *Store) pointersOf(ctx context.Context, login blog.Login) iter.Seq2[reactionRow, error] {
	return walkRows(reactionRow{Login: login, Post: timeUUID(endOfTime)}, blog.PageSize, func(after reactionRow, limit int) ([]reactionRow, error) {
		return list[reactionRow](ctx, s, selectPointers.withRow(after, qb.M{"limit": limit}))
	})
}

// standing returns the first rows of a walk that stand.
func standing[T any](rows iter.Seq2[reactionRow, error], limit int, convert func(reactionRow) T) (items []T, _ error) {
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if row.Stands {
			if items = append(items, convert(row)); len(items) == limit {
				break
			}
		}
	}
	return items, nil
}

// SetLike implements store.Reactions.
func (s *Store) SetLike(ctx context.Context, like blog.Like, stands bool) error {
	row := likeRow(like.Post, like.Login)
	last, found, err := get[reactionRow](ctx, s, selectPointer.withRow(row, nil))
	if err != nil {
		return err
	}
	if !found && !stands {
		return nil
	}
	row.Stands, row.Written = stands, max(like.At.UnixMicro(), last.Written+1)
	if found && last.Stands == stands {
		row = last // A repeat finishes the same write.
	}
	return s.putReaction(ctx, row)
}

// Likes implements store.Reactions.
func (s *Store) Likes(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Like, error) {
	return standing(s.reactionsAfter(ctx, likeRow(post, after), limit), limit, reactionRow.like)
}

// Liked implements store.Reactions.
func (s *Store) Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error) {
	return pointersTo(ctx, s, login, blog.Likes, posts, reactionRow.post)
}

// pointersTo returns a user's standing pointers of one kind to any of some posts.
func pointersTo[T any](ctx context.Context, s *Store, login blog.Login, kind blog.Counted, posts []blog.PostRef, convert func(reactionRow) T) (found []T, _ error) {
	ids := make([]gocql.UUID, len(posts))
	for i, post := range posts {
		ids[i] = timeUUID(post.ID)
	}
	rows, err := list[reactionRow](ctx, s, selectPointersTo.with(qb.M{"login": login, "kind": kind, "ids": ids}))
	for _, row := range rows {
		if row.Stands && slices.Contains(posts, row.post()) {
			found = append(found, convert(row))
		}
	}
	return found, err
}

// LikedPosts implements store.Reactions.
func (s *Store) LikedPosts(ctx context.Context, login blog.Login, span blog.Span) ([]blog.PostRef, error) {
	page, from := selectPointersPast.of(span)
	start := likeRow(blog.PostRef{ID: from}, login)
	return standing(walkRows(start, span.Limit, func(after reactionRow, limit int) ([]reactionRow, error) {
		return list[reactionRow](ctx, s, page.withRow(after, qb.M{"limit": limit}))
	}), span.Limit, reactionRow.post)
}

// AddComment implements store.Reactions. The write time is the id's, so a repeat changes nothing.
func (s *Store) AddComment(ctx context.Context, comment blog.Comment) error {
	return s.putReaction(ctx, commentRow(comment))
}

// Comment implements store.Reactions.
func (s *Store) Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error) {
	row, found, err := get[reactionRow](ctx, s, selectReaction.withRow(commentRow(blog.Comment{Post: post, ID: id}), nil))
	return row.comment(), found, err
}

// Comments implements store.Reactions.
func (s *Store) Comments(ctx context.Context, post blog.PostRef, after blog.ID, limit int) ([]blog.Comment, error) {
	return standing(s.reactionsAfter(ctx, commentRow(blog.Comment{Post: post, ID: after}), limit), limit, reactionRow.comment)
}

// Commenters implements store.Reactions.
func (s *Store) Commenters(ctx context.Context, post blog.PostRef, before blog.ID, few int) ([]blog.Login, error) {
	logins, err := list[blog.Login](ctx, s, selectEarlier.withRow(commentRow(blog.Comment{Post: post, ID: before}), qb.M{"limit": few}))
	return slices.DeleteFunc(logins, func(login blog.Login) bool { return login == "" }), err
}

// DeleteComment implements store.Reactions.
func (s *Store) DeleteComment(ctx context.Context, comment blog.Comment) error {
	if err := s.eraseCausedBy(ctx, comment.Login, comment.Post, comment.ID); err != nil {
		return err
	}
	return s.eraseReaction(ctx, commentRow(comment))
}

// ReactionsBy implements store.Reactions.
func (s *Store) ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error] {
	return func(yield func(blog.Reaction, error) bool) {
		for row, err := range s.pointersOf(ctx, login) {
			if err != nil {
				yield(blog.Reaction{}, err)
				return
			}
			if row.Stands && !yield(blog.Reaction{Post: row.post(), Comment: row.comment().ID, IsRepost: row.Kind == blog.Reposts}, nil) {
				return
			}
		}
	}
}
