package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const markerColumns = "login, timeline, last_read, version, updated_at"

func scanMarker(rows *sql.Rows) (m blog.Marker, err error) {
	var updatedAt int64
	err = rows.Scan(&m.Login, &m.Timeline, &m.LastRead, &m.Version, &updatedAt)
	m.UpdatedAt = time.UnixMilli(updatedAt).UTC()
	return m, err
}

// PutMarker implements store.Markers.
func (s *Store) PutMarker(ctx context.Context, m blog.Marker) error {
	return s.exec(ctx, "REPLACE INTO markers ("+markerColumns+") SELECT ?1, ?, ?, ?, ? WHERE "+notDeleted,
		m.Login, m.Timeline, m.LastRead, m.Version, m.UpdatedAt.UnixMilli())
}

// Markers implements store.Markers.
func (s *Store) Markers(ctx context.Context, login blog.Login) ([]blog.Marker, error) {
	return list(ctx, s, scanMarker, "SELECT "+markerColumns+" FROM markers WHERE login = ? ORDER BY timeline", login)
}
