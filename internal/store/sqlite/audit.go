package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

// AddAct implements store.Audit. It is essential, since a moderator must be able to remove a post from a full disk.
func (s *Store) AddAct(ctx context.Context, act blog.Act) error {
	return s.exec(ctx, "REPLACE INTO audit VALUES (?, ?, ?, ?, ?)", act.ID.SortKey(), act.By, act.Action, act.Subject, act.Detail)
}

const selectActs = "SELECT id, actor, action, subject, detail FROM audit WHERE "

func scanAct(rows *sql.Rows) (act blog.Act, err error) {
	err = rows.Scan((*idColumn)(&act.ID), &act.By, &act.Action, &act.Subject, &act.Detail)
	return act, err
}

// Act implements store.Audit.
func (s *Store) Act(ctx context.Context, id blog.ID) (blog.Act, bool, error) {
	return get(ctx, s, scanAct, selectActs+"id = ?", id.SortKey())
}

// Acts implements store.Audit.
func (s *Store) Acts(ctx context.Context, before blog.ID, limit int) ([]blog.Act, error) {
	end, values := within("id", blog.Span{From: blog.PostID(before), Limit: limit})
	return list(ctx, s, scanAct, selectActs+"TRUE"+end, values...)
}
