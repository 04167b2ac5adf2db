package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

// edgeTables all have the columns login_from and login_to, and an index for the reverse.
var edgeTables = map[blog.Relation]string{
	blog.Subscription: "subscriptions",
	blog.Request:      "requests",
	blog.Block:        "blocks",
	blog.Mute:         "mutes",
	blog.Bell:         "bells",
}

const isEdge = " WHERE login_from = ? AND login_to = ?"

// AddEdge implements store.Edges.
func (s *Store) AddEdge(ctx context.Context, edge blog.Edge) error {
	return s.exec(ctx, "INSERT INTO "+edgeTables[edge.Relation]+" VALUES (?, ?) ON CONFLICT DO NOTHING", edge.From, edge.To)
}

// AddSubscriptions implements store.Edges.
func (s *Store) AddSubscriptions(ctx context.Context, edges []blog.Edge) error {
	return outage(s.transact(ctx, ordinary, func(tx *sql.Tx) error {
		for _, edge := range edges {
			if _, err := tx.ExecContext(ctx, "INSERT INTO subscriptions VALUES (?, ?) ON CONFLICT DO NOTHING", edge.From, edge.To); err != nil {
				return err
			}
		}
		return nil
	}))
}

// RemoveEdge implements store.Edges.
func (s *Store) RemoveEdge(ctx context.Context, edge blog.Edge) error {
	return s.exec(ctx, "DELETE FROM "+edgeTables[edge.Relation]+isEdge, edge.From, edge.To)
}

// HasEdge implements store.Edges.
func (s *Store) HasEdge(ctx context.Context, edge blog.Edge) (bool, error) {
	_, found, err := get(ctx, s, scanValue[int], "SELECT 1 FROM "+edgeTables[edge.Relation]+isEdge, edge.From, edge.To)
	return found, err
}

// rowsOf returns the clause that selects a list, given its owner, and the column that holds it.
func rowsOf(l blog.List) (clause, other string) {
	if l.Incoming {
		return " FROM " + edgeTables[l.Relation] + " WHERE login_to = ?", "login_from"
	}
	return " FROM " + edgeTables[l.Relation] + " WHERE login_from = ?", "login_to"
}

// Logins implements store.Edges.
func (s *Store) Logins(ctx context.Context, l blog.List, after blog.Login, limit int) ([]blog.Login, error) {
	rows, other := rowsOf(l)
	return list(ctx, s, scanValue[blog.Login], "SELECT "+other+rows+" AND "+other+" > ? ORDER BY 1 LIMIT ?", l.Owner, after, limit)
}

// CountLogins implements store.Edges.
func (s *Store) CountLogins(ctx context.Context, l blog.List) (int, error) {
	rows, _ := rowsOf(l)
	count, _, err := get(ctx, s, scanValue[int], "SELECT count(*)"+rows, l.Owner)
	return count, err
}

// Relationships implements store.Edges.
func (s *Store) Relationships(ctx context.Context, login blog.Login) (relationships blog.Relationships, err error) {
	sets := []*blog.Logins{&relationships.Blocks, &relationships.BlockedBy, &relationships.Mutes, &relationships.Requested}
	addToSet := func(rows *sql.Rows) (other blog.Login, err error) {
		var set int
		err = rows.Scan(&set, &other)
		*sets[set] = append(*sets[set], other)
		return other, err
	}
	_, err = list(ctx, s, addToSet, `
		SELECT 0, login_to FROM blocks WHERE login_from = ?1 UNION ALL
		SELECT 1, login_from FROM blocks WHERE login_to = ?1 UNION ALL
		SELECT 2, login_to FROM mutes WHERE login_from = ?1 UNION ALL
		SELECT 3, login_to FROM requests WHERE login_from = ?1 ORDER BY 2`, login)
	return relationships, err
}

// HalfEdges implements store.Edges. An edge here is one row.
func (*Store) HalfEdges(context.Context, blog.Login) ([]blog.Edge, error) { return nil, nil }

// RepairEdge implements store.Edges.
func (*Store) RepairEdge(context.Context, blog.Edge) error { return nil }
