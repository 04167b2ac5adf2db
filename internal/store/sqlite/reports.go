package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

func scanReport(rows *sql.Rows) (r blog.Report, err error) {
	var post, comment string
	err = rows.Scan((*idColumn)(&r.ID), &r.Reporter, &r.Accused, &r.PostAuthor, &post, &comment, &r.Reason)
	r.Post, r.Comment = store.PostID(post), store.ID(comment)
	return r, err
}

// AddReport implements store.Reports.
func (s *Store) AddReport(ctx context.Context, r blog.Report) error {
	return s.add(ctx, ordinary, "INSERT INTO reports VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
		r.ID.SortKey(), r.Reporter, r.Accused, r.PostAuthor, store.IDText(r.Post), store.IDText(r.Comment), r.Reason)
}

const selectReports = "SELECT id, reporter, accused, post_author, post, comment, reason FROM reports "

// Report implements store.Reports.
func (s *Store) Report(ctx context.Context, id blog.ID) (blog.Report, bool, error) {
	return get(ctx, s, scanReport, selectReports+"WHERE id = ?", id.SortKey())
}

// Reports implements store.Reports.
func (s *Store) Reports(ctx context.Context, after blog.ID, limit int) ([]blog.Report, error) {
	return list(ctx, s, scanReport, selectReports+"WHERE id > ? ORDER BY id LIMIT ?", after.SortKey(), limit)
}

// DeleteReport implements store.Reports. A trigger deletes the evidence.
func (s *Store) DeleteReport(ctx context.Context, id blog.ID) error {
	return s.exec(ctx, "DELETE FROM reports WHERE id = ?", id.SortKey())
}
