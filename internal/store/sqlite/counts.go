package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var countedLogins = map[blog.Counted]string{
	blog.Likes:     "SELECT login FROM likes WHERE author = ?1 AND ts = ?2",
	blog.Comments:  "SELECT login FROM comments WHERE author = ?1 AND ts = ?2 AND login != ''",
	blog.Reposts:   "SELECT login FROM images WHERE " + isRepost + " AND repost_of = ?4",
	blog.Followers: "SELECT login_from FROM subscriptions WHERE login_to = ?1",
}

// Count implements store.Counts.
func (s *Store) Count(ctx context.Context, key blog.CountKey, counts func(blog.Login) bool, most int) (count int, finished bool, _ error) {
	read, err := list(ctx, s, func(rows *sql.Rows) (struct{}, error) {
		login, err := scanValue[blog.Login](rows)
		if counts(login) {
			count++
		}
		return struct{}{}, err
	}, countedLogins[key.Of]+" LIMIT ?3 + 1", key.Subject.Author, key.Subject.ID.SortKey(), most, store.RefText(&key.Subject))
	return count, len(read) <= most, err
}

// PutCount implements store.Counts.
func (s *Store) PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error {
	return s.exec(ctx, `
		INSERT INTO counts SELECT ?1, ?2, ?3, ?4, ?5
		WHERE `+notDeleted+` AND NOT EXISTS (SELECT 1 FROM images WHERE login = ?1 AND ts = ?2 AND deleted)
		ON CONFLICT DO UPDATE SET number = ?4, began = ?5 WHERE began <= ?5`,
		key.Subject.Author, key.Subject.ID.SortKey(), key.Of, count, began.UnixMicro())
}

// Counts implements store.Counts.
func (s *Store) Counts(ctx context.Context, subject blog.PostRef) (map[blog.Counted]int, error) {
	counts := map[blog.Counted]int{}
	_, err := list(ctx, s, func(rows *sql.Rows) (count int, err error) {
		var of blog.Counted
		err = rows.Scan(&of, &count)
		counts[of] = count
		return count, err
	}, "SELECT counted, number FROM counts WHERE login = ? AND ts = ?", subject.Author, subject.ID.SortKey())
	return counts, err
}
