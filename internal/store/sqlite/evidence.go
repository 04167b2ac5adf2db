package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

// AddEvidence implements store.Reports.
func (s *Store) AddEvidence(ctx context.Context, report blog.ID, evidence blog.Evidence, pictures [][]byte) error {
	return outage(s.transact(ctx, ordinary, func(tx *sql.Tx) error {
		added, err := changedRows(tx.ExecContext(ctx, "INSERT INTO evidence SELECT id, ?, ? FROM reports WHERE id = ? ON CONFLICT DO NOTHING",
			evidence.DisplayName, evidence.Text, report.SortKey()))
		if !added {
			return err
		}
		for position, data := range pictures {
			if _, err := tx.ExecContext(ctx, "INSERT INTO evidence_images VALUES (?, ?, ?, ?)", report.SortKey(), position, evidence.Alts[position], data); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Evidence implements store.Reports.
func (s *Store) Evidence(ctx context.Context, report blog.ID) (blog.Evidence, bool, error) {
	evidence, found, err := get(ctx, s, func(rows *sql.Rows) (e blog.Evidence, err error) {
		err = rows.Scan(&e.DisplayName, &e.Text)
		return e, err
	}, "SELECT display_name, text FROM evidence WHERE report = ?", report.SortKey())
	if !found {
		return evidence, false, err
	}
	evidence.Alts, err = list(ctx, s, scanValue[string], "SELECT alt FROM evidence_images WHERE report = ? ORDER BY position", report.SortKey())
	return evidence, true, err
}

// EvidencePicture implements store.Reports.
func (s *Store) EvidencePicture(ctx context.Context, report blog.ID, position int) ([]byte, error) {
	data, _, err := get(ctx, s, scanValue[[]byte], "SELECT data FROM evidence_images WHERE report = ? AND position = ?", report.SortKey(), position)
	return data, err
}
