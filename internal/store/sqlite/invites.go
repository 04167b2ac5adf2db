package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const selectInvites = "SELECT id, hash, uses, used, expires_at, revision FROM invites"

func scanInvite(rows *sql.Rows) (i blog.Invite, err error) {
	var expiresAt int64
	err = rows.Scan(&i.ID, (*hashColumn)(&i.Hash), &i.Uses, &i.Used, &expiresAt, &i.Revision)
	i.ExpiresAt = time.UnixMilli(expiresAt).UTC()
	return i, err
}

// AddInvite implements store.Invites.
func (s *Store) AddInvite(ctx context.Context, i blog.Invite) (bool, error) {
	return s.write(ctx, essential, "INSERT INTO invites VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", i.ID, i.Hash[:], i.Uses, i.Used, i.ExpiresAt.UnixMilli(), i.Revision)
}

// ReplaceInvite implements store.Invites.
func (s *Store) ReplaceInvite(ctx context.Context, i blog.Invite, oldRevision int64) (bool, error) {
	return s.write(ctx, essential, "UPDATE invites SET used = ?, revision = ? WHERE id = ? AND revision = ?", i.Used, i.Revision, i.ID, oldRevision)
}

// Invite implements store.Invites.
func (s *Store) Invite(ctx context.Context, id string) (blog.Invite, bool, error) {
	return get(ctx, s, scanInvite, selectInvites+" WHERE id = ?", id)
}

// Invites implements store.Invites.
func (s *Store) Invites(ctx context.Context) ([]blog.Invite, error) {
	return list(ctx, s, scanInvite, selectInvites)
}

// DeleteInvite implements store.Invites.
func (s *Store) DeleteInvite(ctx context.Context, id string) error {
	return s.exec(ctx, "DELETE FROM invites WHERE id = ?", id)
}
