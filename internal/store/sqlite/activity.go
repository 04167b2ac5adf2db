package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const selectActivity = "SELECT period, minute, media, writer, posts, bytes FROM activity WHERE period = ?"

func scanActivity(rows *sql.Rows) (a blog.Activity, err error) {
	err = rows.Scan(&a.Period, &a.Minute, &a.Media, &a.Writer, &a.Posts, &a.Bytes)
	return a, err
}

// PutActivity implements store.Activity. It also clears out old dates, for want of a TTL.
func (s *Store) PutActivity(ctx context.Context, a blog.Activity) error {
	oldest := time.Unix(a.Minute, 0).UTC().Add(-blog.ActivityLifetime).Format(time.DateOnly)
	return s.exec(ctx, "REPLACE INTO activity VALUES (?1, ?2, ?3, ?4, ?5, ?6); DELETE FROM activity WHERE period < ?7",
		a.Period, a.Minute, a.Media, a.Writer, a.Posts, a.Bytes, oldest)
}

// ActivityAt implements store.Activity.
func (s *Store) ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error) {
	total, _, err := get(ctx, s, scanActivity, selectActivity+" AND minute = ? AND media = ? AND writer = ?", key.Period, key.Minute, key.Media, key.Writer)
	return total.Amount, err
}

// ActivityIn implements store.Activity.
func (s *Store) ActivityIn(ctx context.Context, period string) ([]blog.Activity, error) {
	return list(ctx, s, scanActivity, selectActivity, period)
}

// DeleteActivity implements store.Activity.
func (s *Store) DeleteActivity(ctx context.Context, period string) error {
	return s.exec(ctx, "DELETE FROM activity WHERE period = ?", period)
}
