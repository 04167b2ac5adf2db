package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const putCheckpoint = "INSERT INTO checkpoints SELECT ?1, ?2, ?3 WHERE " + notDeleted + " ON CONFLICT DO UPDATE SET inventory = ?2, written = ?3 WHERE written < ?3"

// Inventory implements store.Posts.
func (s *Store) Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error) {
	began := time.Now()
	stored, _, err := get(ctx, s, scanValue[string], "SELECT inventory FROM checkpoints WHERE login = ?", author)
	if err != nil {
		return nil, err
	}
	return store.TakeInventory(ctx, s.Posts, author, stored, began, func(checkpoint string) {
		_ = s.add(ctx, ordinary, putCheckpoint, author, checkpoint, began.UnixMicro()) // Without it, the next count reads more.
	})
}

func voidCheckpoint(ctx context.Context, tx *sql.Tx, author blog.Login) error {
	_, err := tx.ExecContext(ctx, putCheckpoint, author, "", time.Now().Add(store.VoidTime).UnixMicro())
	return err
}

// changePost is exec for statements that change one of an author's posts.
func (s *Store) changePost(ctx context.Context, author blog.Login, statements string, values ...any) error {
	return outage(s.transact(ctx, essential, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, statements, values...); err != nil {
			return err
		}
		return voidCheckpoint(ctx, tx, author)
	}))
}
