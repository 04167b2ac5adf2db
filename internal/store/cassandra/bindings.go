package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	bindingsTable = table.New(table.Metadata{Name: "bindings", Columns: []string{"gateway_id", "login"}, PartKey: []string{"gateway_id"}})

	selectBinding = cql(bindingsTable.Get("login"))
	insertBinding = cql(bindingsTable.InsertBuilder().Unique().ToCql())
	updateBinding = cql(bindingsTable.UpdateBuilder("login").If(qb.EqNamed("login", "old")).ToCql())
	deleteBinding = cql(bindingsTable.DeleteBuilder().If(qb.EqNamed("login", "old")).ToCql())
)

// Binding implements store.Bindings.
func (s *Store) Binding(ctx context.Context, id blog.SecretHash) (blog.Login, error) {
	login, _, err := get[blog.Login](ctx, s, selectBinding.with(qb.M{"gateway_id": id[:]}))
	return login, err
}

// ReplaceBinding implements store.Bindings.
func (s *Store) ReplaceBinding(ctx context.Context, id blog.SecretHash, old, login blog.Login) (bool, error) {
	change := updateBinding
	if login == "" {
		change = deleteBinding
	} else if old == "" {
		change = insertBinding
	}
	obstacle, err := s.transact(ctx, change.with(qb.M{"gateway_id": id[:], "old": old, "login": login}))
	stored, _ := obstacle["login"].(string)
	return err == nil && (obstacle == nil || blog.Login(stored) == login), err
}
