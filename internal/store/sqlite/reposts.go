package sqlite

import (
	"context"
	"database/sql"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// An index of the rows stands in for pointers. A query must repeat its condition.
const (
	isRepost      = "repost_of != ''"
	selectReposts = "SELECT repost_of, login, ts FROM images WHERE " + isRepost
	emptyReposts  = "UPDATE images SET repost_of = '', deleted = TRUE WHERE " + isRepost
)

func scanRepost(rows *sql.Rows) (repost blog.Repost, _ error) {
	var of string
	if err := rows.Scan(&of, &repost.Login, (*idColumn)(&repost.ID)); err != nil {
		return repost, err
	}
	repost.Post = *store.Ref(of)
	return repost, nil
}

// AddRepost implements store.Reposts.
func (s *Store) AddRepost(ctx context.Context, repost blog.Repost) error {
	return s.AddPost(ctx, repost.Row(), nil)
}

// DeleteRepost implements store.Reposts.
func (s *Store) DeleteRepost(ctx context.Context, repost blog.Repost) error {
	return s.exec(ctx, emptyReposts+" AND login = ? AND ts = ?", repost.Login, repost.ID.SortKey())
}

// Reposted implements store.Reposts.
func (s *Store) Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.Repost, error) {
	values := []any{login}
	for _, post := range posts {
		values = append(values, store.RefText(&post))
	}
	return list(ctx, s, scanRepost, "SELECT repost_of, login, ts FROM images INDEXED BY reposts WHERE "+isRepost+
		" AND login = ? AND repost_of IN (NULL"+strings.Repeat(", ?", len(posts))+")", values...)
}

// Reposts implements store.Reposts.
func (s *Store) Reposts(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Repost, error) {
	return list(ctx, s, scanRepost, selectReposts+" AND repost_of = ? AND login > ? ORDER BY login LIMIT ?", store.RefText(&post), after, limit)
}

// repostsBy is the part of ReactionsBy that has reposts.
func (s *Store) repostsBy(ctx context.Context, login blog.Login, yield func(blog.Reaction, error) bool) {
	for repost, err := range blog.Walk(blog.PostID{}, func(r blog.Repost) blog.PostID { return r.ID }, func(after blog.PostID, limit int) ([]blog.Repost, error) {
		return list(ctx, s, scanRepost, selectReposts+" AND login = ? AND ts > ? ORDER BY ts LIMIT ?", login, after.SortKey(), limit)
	}) {
		if !yield(blog.Reaction{Post: repost.Post, IsRepost: true}, err) {
			return
		}
	}
}
