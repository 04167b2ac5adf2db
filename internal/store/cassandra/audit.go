package cassandra

import (
	"cmp"
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	auditColumns = []string{"day", "id", "actor", "action", "subject", "detail"}
	auditTable   = table.New(table.Metadata{Name: "audit", Columns: auditColumns, PartKey: auditColumns[:1], SortKey: auditColumns[1:2]})

	insertAct  = cql(auditTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectAct  = cql(auditTable.Get(auditColumns[1:]...))
	selectActs = cql(auditTable.SelectBuilder(auditColumns[1:]...).Where(qb.Lt("id")).LimitNamed("limit").ToCql())
)

type actRow struct {
	ID            gocql.UUID
	Actor, Detail string
	Action        blog.Action
	Subject       blog.Login
}

func (r actRow) act() blog.Act {
	return blog.Act{ID: blog.IDFromUUID(r.ID), By: r.Actor, Action: r.Action, Subject: r.Subject, Detail: r.Detail}
}

// AddAct implements store.Audit.
func (s *Store) AddAct(ctx context.Context, act blog.Act) error {
	day := dayOf(act.ID.Time())
	if err := s.nameDay(ctx, auditDays, day); err != nil {
		return err
	}
	row := actRow{ID: timeUUID(act.ID), Actor: act.By, Action: act.Action, Subject: act.Subject, Detail: act.Detail}
	return s.write(ctx, insertAct.withRow(row, qb.M{"day": day, "at": act.ID.Time().UnixMicro()}))
}

// Act implements store.Audit.
func (s *Store) Act(ctx context.Context, id blog.ID) (blog.Act, bool, error) {
	row, found, err := get[actRow](ctx, s, selectAct.with(qb.M{"day": dayOf(id.Time()), "id": timeUUID(id)}))
	return row.act(), found, err
}

// Acts implements store.Audit.
func (s *Store) Acts(ctx context.Context, before blog.ID, limit int) (acts []blog.Act, _ error) {
	from := cmp.Or(blog.PostID(before), endOfTime)
	for day, err := range s.daysFrom(ctx, auditDays, blog.Span{From: blog.PostID(before)}) {
		if err != nil {
			return nil, err
		}
		more, err := listAs(ctx, s, selectActs.with(qb.M{"day": day, "id": timeUUID(from), "limit": limit - len(acts)}), actRow.act)
		if err != nil {
			return nil, err
		}
		if acts = append(acts, more...); len(acts) == limit {
			break
		}
	}
	return acts, nil
}
