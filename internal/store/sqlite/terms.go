package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// SetTerms implements store.Terms.
func (s *Store) SetTerms(ctx context.Context, login blog.Login, terms []blog.Term) error {
	return outage(s.transact(ctx, essential, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM terms WHERE login = ?", login); err != nil {
			return err
		}
		for _, term := range terms {
			if _, err := tx.ExecContext(ctx, "INSERT INTO terms SELECT ?2, ?3, ?1, ?4 WHERE "+notDeleted, login, term.Kind, term.Word, term.Name); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Terms implements store.Terms.
func (s *Store) Terms(ctx context.Context, kind blog.TermKind, start string, first int) ([]blog.Term, error) {
	scan := func(rows *sql.Rows) (term blog.Term, err error) {
		err = rows.Scan(&term.Kind, &term.Word, &term.Login, &term.Name)
		return term, err
	}
	return list(ctx, s, scan, "SELECT kind, word, login, name FROM terms WHERE kind = ? AND word >= ? AND word < ? ORDER BY word, login LIMIT ?",
		kind, start, store.PastAll(start), first*blog.TermShards)
}
