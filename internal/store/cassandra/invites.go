package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	inviteColumns = []string{"id", "hash", "uses", "used", "expires_at", "revision"}
	invitesTable  = table.New(table.Metadata{Name: "invites", Columns: inviteColumns, PartKey: []string{"id"}})

	insertInvite  = cql(invitesTable.InsertBuilder().Unique().ToCql())
	updateInvite  = cql(invitesTable.UpdateBuilder("used", "revision").If(qb.EqNamed("revision", "old_revision")).ToCql())
	selectInvite  = cql(invitesTable.Get(inviteColumns...))
	selectInvites = cql(invitesTable.SelectAll())
	deleteInvite  = cql(invitesTable.DeleteBuilder().Existing().ToCql())
)

type inviteRow struct {
	ID         string
	Hash       []byte
	Uses, Used int
	ExpiresAt  time.Time
	Revision   int64
}

func rowOfInvite(i blog.Invite) inviteRow {
	return inviteRow{ID: i.ID, Hash: i.Hash[:], Uses: i.Uses, Used: i.Used, ExpiresAt: i.ExpiresAt, Revision: i.Revision}
}

func (r inviteRow) invite() blog.Invite {
	return blog.Invite{ID: r.ID, Hash: hashOf(r.Hash), Uses: r.Uses, Used: r.Used, ExpiresAt: r.ExpiresAt, Revision: r.Revision}
}

// AddInvite implements store.Invites.
func (s *Store) AddInvite(ctx context.Context, invite blog.Invite) (bool, error) {
	return s.writeRevision(ctx, insertInvite.withRow(rowOfInvite(invite), nil), invite.Revision)
}

// ReplaceInvite implements store.Invites.
func (s *Store) ReplaceInvite(ctx context.Context, invite blog.Invite, oldRevision int64) (bool, error) {
	return s.writeRevision(ctx, updateInvite.withRow(rowOfInvite(invite), qb.M{"old_revision": oldRevision}), invite.Revision)
}

// Invite implements store.Invites.
func (s *Store) Invite(ctx context.Context, id string) (blog.Invite, bool, error) {
	row, found, err := get[inviteRow](ctx, s, selectInvite.with(qb.M{"id": id}))
	return row.invite(), found, err
}

// Invites implements store.Invites.
func (s *Store) Invites(ctx context.Context) ([]blog.Invite, error) {
	return listAs(ctx, s, selectInvites.with(nil), inviteRow.invite)
}

// DeleteInvite implements store.Invites.
func (s *Store) DeleteInvite(ctx context.Context, id string) error {
	_, err := s.transact(ctx, deleteInvite.with(qb.M{"id": id}))
	return err
}
