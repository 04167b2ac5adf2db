package cassandra

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

func listTable(name, owner string, sortKey ...string) *table.Table {
	return table.New(table.Metadata{Name: name, PartKey: []string{owner}, SortKey: sortKey})
}

var (
	subscriptionsTable = listTable("subscriptions", "login_from", "login_to")
	followersTable     = listTable("followers", "login_to", "login_from")
	tiesTable          = listTable("ties", "login", "list", "other")

	subscriptionLists, followerLists, tieLists = listsIn(subscriptionsTable), listsIn(followersTable), listsIn(tiesTable)

	selectRelationships = cql(qb.Select("ties").Columns("list", "other").Where(qb.Eq("login"), qb.In("list")).LimitNamed("limit").ToCql())
)

// listStatements work on the lists of one table. Whatever its columns are
// called, their values are named owner, list and other.
type listStatements struct{ insert, remove, written, page, count statement }

func listsIn(t *table.Table) listStatements {
	name, owner, sortKey := t.Name(), t.Metadata().PartKey[0], t.Metadata().SortKey
	other := sortKey[len(sortKey)-1]
	insert := qb.Insert(name).NamedColumn(owner, "owner").NamedColumn(other, "other").NamedColumn("written", "at").TimestampNamed("at")
	whole := []qb.Cmp{qb.EqNamed(owner, "owner")}
	if len(sortKey) > 1 {
		insert, whole = insert.Columns("list"), append(whole, qb.Eq("list"))
	}
	isOther := qb.EqNamed(other, "other")
	return listStatements{
		insert:  cql(insert.ToCql()),
		remove:  cql(qb.Delete(name).TimestampNamed("at").Where(whole...).Where(isOther).ToCql()),
		written: cql(qb.Select(name).Columns("written").Where(whole...).Where(isOther).ToCql()),
		page:    cql(qb.Select(name).Columns(other).Where(whole...).Where(qb.GtNamed(other, "other")).LimitNamed("limit").ToCql()),
		count:   cql(qb.Select(name).CountAll().Where(whole...).ToCql()),
	}
}

// listRow is one user's place on another's list.
type listRow struct {
	Owner blog.Login
	List  string
	Other blog.Login
}

func nameOf(l blog.List) string {
	if l.Incoming {
		return string(l.Relation) + "-in"
	}
	return string(l.Relation) + "-out"
}

// place returns where other stands, or would stand, on a list.
func place(l blog.List, other blog.Login) (*listStatements, listRow) {
	row := listRow{Owner: l.Owner, List: nameOf(l), Other: other}
	switch {
	case l.Relation != blog.Subscription:
		return &tieLists, row
	case l.Incoming:
		return &followerLists, row
	}
	return &subscriptionLists, row
}

// AddEdge implements store.Edges. An edge's two rows are in different partitions,
// and a logged batch would stall when one node of three is down. So the incoming
// row is written first and removed last, and the outgoing one says whether the edge exists.
func (s *Store) AddEdge(ctx context.Context, edge blog.Edge) error {
	at := qb.M{"at": time.Now().UnixMicro()}
	incoming, row := place(edge.Relation.To(edge.To), edge.From)
	if err := s.write(ctx, incoming.insert.withRow(row, at)); err != nil {
		return err
	}
	outgoing, row := place(edge.Relation.From(edge.From), edge.To)
	return s.write(ctx, outgoing.insert.withRow(row, at))
}

// RemoveEdge implements store.Edges.
func (s *Store) RemoveEdge(ctx context.Context, edge blog.Edge) error {
	written, _, err := s.edgeWritten(ctx, edge)
	if err != nil {
		return err
	}
	at := max(time.Now().UnixMicro(), written+1)
	if err := s.removeFrom(ctx, edge.Relation.From(edge.From), edge.To, at); err != nil {
		return err
	}
	return s.removeFrom(ctx, edge.Relation.To(edge.To), edge.From, at)
}

func (s *Store) removeFrom(ctx context.Context, l blog.List, other blog.Login, at int64) error {
	lists, row := place(l, other)
	return s.write(ctx, lists.remove.withRow(row, qb.M{"at": at}))
}

func (s *Store) edgeWritten(ctx context.Context, edge blog.Edge) (at int64, found bool, err error) {
	return s.listed(ctx, edge.Relation.From(edge.From), edge.To)
}

// listed returns the write time of other's row on a list.
func (s *Store) listed(ctx context.Context, l blog.List, other blog.Login) (at int64, found bool, err error) {
	lists, row := place(l, other)
	return get[int64](ctx, s, lists.written.withRow(row, nil))
}

// HasEdge implements store.Edges.
func (s *Store) HasEdge(ctx context.Context, edge blog.Edge) (bool, error) {
	_, found, err := s.edgeWritten(ctx, edge)
	return found, err
}

// Logins implements store.Edges.
func (s *Store) Logins(ctx context.Context, l blog.List, after blog.Login, limit int) ([]blog.Login, error) {
	lists, row := place(l, after)
	return list[blog.Login](ctx, s, lists.page.withRow(row, qb.M{"limit": limit}))
}

// CountLogins implements store.Edges.
func (s *Store) CountLogins(ctx context.Context, l blog.List) (int, error) {
	lists, row := place(l, "")
	count, _, err := get[int](ctx, s, lists.count.withRow(row, nil))
	return count, err
}

// Relationships implements store.Edges.
func (s *Store) Relationships(ctx context.Context, login blog.Login) (found blog.Relationships, err error) {
	sets := map[string]*blog.Logins{
		nameOf(blog.Block.From(login)):   &found.Blocks,
		nameOf(blog.Block.To(login)):     &found.BlockedBy,
		nameOf(blog.Mute.From(login)):    &found.Mutes,
		nameOf(blog.Request.From(login)): &found.Requested,
	}
	rows, err := list[listRow](ctx, s, selectRelationships.with(qb.M{"login": login, "list": slices.Collect(maps.Keys(sets)), "limit": longRead}))
	if err != nil {
		return found, err
	}
	if len(rows) < longRead {
		for _, row := range rows {
			*sets[row.List] = append(*sets[row.List], row.Other)
		}
		return found, nil
	}
	for _, l := range []blog.List{blog.Block.From(login), blog.Block.To(login), blog.Mute.From(login), blog.Request.From(login)} {
		if *sets[nameOf(l)], err = blog.Collect(blog.WalkList(ctx, l, s.Logins)); err != nil {
			return found, err
		}
	}
	return found, nil
}

// eraseFromOthersLists removes the far row of each of the user's edges.
func (s *Store) eraseFromOthersLists(ctx context.Context, login blog.Login) error {
	for _, relation := range blog.Relations {
		for _, own := range []blog.List{relation.From(login), relation.To(login)} {
			err := eraseEach(ctx, blog.WalkList(ctx, own, s.Logins), func(ctx context.Context, other blog.Login) error {
				return s.removeFrom(ctx, blog.List{Owner: other, Relation: relation, Incoming: !own.Incoming}, login, purgedForGood)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
