package sqlite

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// mayReact is a condition on a login, an author and a post's id, which are bound
// first. It makes writes that race a deletion lose.
const mayReact = notDeleted + " AND EXISTS (SELECT 1 FROM images WHERE login = ?2 AND ts = ?3 AND NOT deleted)"

func scanRef(rows *sql.Rows) (post blog.PostRef, err error) {
	err = rows.Scan(&post.Author, (*idColumn)(&post.ID))
	return post, err
}

// within returns the end of a query that selects a span of a column of ids, and its values after those given.
func within(column string, span blog.Span, values ...any) (string, []any) {
	switch {
	case span.From.IsZero():
		return " ORDER BY " + column + " DESC LIMIT ?", append(values, span.Limit)
	case span.Ascending:
		return " AND " + column + " > ? ORDER BY " + column + " LIMIT ?", append(values, span.From.SortKey(), span.Limit)
	}
	return " AND " + column + " < ? ORDER BY " + column + " DESC LIMIT ?", append(values, span.From.SortKey(), span.Limit)
}

// SetLike implements store.Reactions.
func (s *Store) SetLike(ctx context.Context, like blog.Like, stands bool) error {
	key := []any{like.Login, like.Post.Author, like.Post.ID.SortKey()}
	if !stands {
		return s.exec(ctx, "DELETE FROM likes WHERE login = ? AND author = ? AND ts = ?", key...)
	}
	return s.add(ctx, ordinary, "INSERT INTO likes SELECT ?2, ?3, ?1, ?4 WHERE "+mayReact+" ON CONFLICT DO NOTHING", append(key, like.At.UnixMicro())...)
}

// Likes implements store.Reactions.
func (s *Store) Likes(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Like, error) {
	return list(ctx, s, func(rows *sql.Rows) (like blog.Like, err error) {
		var at int64
		err = rows.Scan(&like.Login, &at)
		like.Post, like.At = post, time.UnixMicro(at).UTC()
		return like, err
	}, "SELECT login, at FROM likes WHERE author = ? AND ts = ? AND login > ? ORDER BY login LIMIT ?", post.Author, post.ID.SortKey(), after, limit)
}

// Liked implements store.Reactions.
func (s *Store) Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error) {
	values := []any{login}
	for _, post := range posts {
		values = append(values, post.ID.SortKey())
	}
	liked, err := list(ctx, s, scanRef, "SELECT author, ts FROM likes WHERE login = ? AND ts IN (NULL"+strings.Repeat(", ?", len(posts))+")", values...)
	return slices.DeleteFunc(liked, func(post blog.PostRef) bool { return !slices.Contains(posts, post) }), err
}

// LikedPosts implements store.Reactions.
func (s *Store) LikedPosts(ctx context.Context, login blog.Login, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span, login)
	return list(ctx, s, scanRef, "SELECT author, ts FROM likes WHERE login = ?"+end, values...)
}

// AddComment implements store.Reactions.
func (s *Store) AddComment(ctx context.Context, c blog.Comment) error {
	return s.add(ctx, ordinary, "INSERT INTO comments SELECT ?2, ?3, ?4, ?1, ?5, ?6 WHERE "+mayReact+" ON CONFLICT DO NOTHING",
		c.Login, c.Post.Author, c.Post.ID.SortKey(), c.ID.SortKey(), c.Text, c.FollowersOnly)
}

const selectComments = "SELECT author, ts, id, login, text, followers_only FROM comments WHERE author = ? AND ts = ? "

func scanComment(rows *sql.Rows) (c blog.Comment, err error) {
	err = rows.Scan(&c.Post.Author, (*idColumn)(&c.Post.ID), (*idColumn)(&c.ID), &c.Login, &c.Text, &c.FollowersOnly)
	return c, err
}

// Comment implements store.Reactions.
func (s *Store) Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error) {
	return get(ctx, s, scanComment, selectComments+"AND id = ?", post.Author, post.ID.SortKey(), id.SortKey())
}

// Comments implements store.Reactions.
func (s *Store) Comments(ctx context.Context, post blog.PostRef, after blog.ID, limit int) ([]blog.Comment, error) {
	return list(ctx, s, scanComment, selectComments+"AND id > ? AND login != '' ORDER BY id LIMIT ?", post.Author, post.ID.SortKey(), after.SortKey(), limit)
}

// Commenters implements store.Reactions.
func (s *Store) Commenters(ctx context.Context, post blog.PostRef, before blog.ID, few int) ([]blog.Login, error) {
	return list(ctx, s, scanValue[blog.Login],
		"SELECT login FROM (SELECT id, login FROM comments WHERE author = ? AND ts = ? AND id < ? ORDER BY id DESC LIMIT ?) WHERE login != '' ORDER BY id DESC",
		post.Author, post.ID.SortKey(), before.SortKey(), few)
}

// DeleteComment implements store.Reactions.
func (s *Store) DeleteComment(ctx context.Context, c blog.Comment) error {
	return s.exec(ctx, `
		UPDATE comments SET login = '', text = '', followers_only = FALSE WHERE author = ?1 AND ts = ?2 AND id = ?3;
		DELETE FROM notifications WHERE author = ?1 AND ts = ?2 AND comment = ?3`, c.Post.Author, c.Post.ID.SortKey(), c.ID.SortKey())
}

// ReactionsBy implements store.Reactions.
func (s *Store) ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error] {
	scan := func(rows *sql.Rows) (r blog.Reaction, err error) {
		err = rows.Scan(&r.Post.Author, (*idColumn)(&r.Post.ID), (*idColumn)(&r.Comment))
		return r, err
	}
	return func(yield func(blog.Reaction, error) bool) {
		for _, query := range []string{
			"SELECT author, ts, zeroblob(16) FROM likes WHERE login = ?1 AND (ts, author) > (?3, ?2) ORDER BY ts, author LIMIT ?5",
			"SELECT author, ts, id FROM comments WHERE login = ?1 AND (author, ts, id) > (?2, ?3, ?4) ORDER BY author, ts, id LIMIT ?5",
		} {
			for r, err := range blog.Walk(blog.Reaction{}, func(r blog.Reaction) blog.Reaction { return r }, func(after blog.Reaction, limit int) ([]blog.Reaction, error) {
				return list(ctx, s, scan, query, login, after.Post.Author, after.Post.ID.SortKey(), after.Comment.SortKey(), limit)
			}) {
				if !yield(r, err) || err != nil {
					return
				}
			}
		}
		s.repostsBy(ctx, login, yield)
	}
}

// PurgePost implements store.Reactions.
func (s *Store) PurgePost(ctx context.Context, post blog.PostRef) error {
	return s.exec(ctx, emptyReposts+` AND repost_of = ?3;
		DELETE FROM likes WHERE author = ?1 AND ts = ?2;
		DELETE FROM comments WHERE author = ?1 AND ts = ?2;
		DELETE FROM counts WHERE login = ?1 AND ts = ?2;
		DELETE FROM album_posts WHERE author = ?1 AND ts = ?2;
		DELETE FROM notifications WHERE author = ?1 AND ts = ?2 AND sender != recipient`, post.Author, post.ID.SortKey(), store.RefText(&post))
}

// RepairReactionsBy implements store.Reactions. Each write here is one transaction, which leaves nothing to repair.
func (*Store) RepairReactionsBy(context.Context, blog.Login) ([]blog.PostRef, error) { return nil, nil }

// EraseReactions implements store.Reactions.
func (s *Store) EraseReactions(ctx context.Context, post blog.PostRef, login blog.Login) error {
	return s.exec(ctx, emptyReposts+` AND repost_of = ?4 AND login = ?3;
		DELETE FROM likes WHERE author = ?1 AND ts = ?2 AND login = ?3;
		DELETE FROM comments WHERE author = ?1 AND ts = ?2 AND login = ?3`, post.Author, post.ID.SortKey(), login, store.RefText(&post))
}
