package cassandra

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	applicationColumns = []string{"shape", "id", "login", "reason", "password_hash", "gateway_id", "display_name"}
	applicationsTable  = table.New(table.Metadata{Name: "applications", Columns: applicationColumns, PartKey: applicationColumns[:1]})

	insertApplication  = cql(applicationsTable.InsertBuilder().Unique().ToCql())
	deleteApplication  = cql(applicationsTable.DeleteBuilder().If(qb.Eq("id")).ToCql())
	selectApplications = cql(qb.Select(applicationsTable.Name()).Columns(applicationColumns...).Where(qb.In("shape")).ToCql())
)

type applicationRow struct {
	Shape, Login                      blog.Login
	ID                                gocql.UUID
	DisplayName, Reason, PasswordHash string
	GatewayID                         []byte `db:"gateway_id"`
}

func rowOfApplication(a blog.Application) applicationRow {
	return applicationRow{Shape: a.Login.Shape(), ID: timeUUID(a.ID), Login: a.Login, DisplayName: a.DisplayName, Reason: a.Reason, PasswordHash: a.PasswordHash, GatewayID: a.GatewayID[:]}
}

func (r applicationRow) application() blog.Application {
	return blog.Application{ID: blog.IDFromUUID(r.ID), Login: r.Login, DisplayName: r.DisplayName, Reason: r.Reason, PasswordHash: r.PasswordHash, GatewayID: hashOf(r.GatewayID)}
}

func pointerTo(a blog.Application) blog.PostRef {
	return blog.PostRef{Author: a.Login.Shape(), ID: blog.PostID(a.ID)}
}

// AddApplication implements store.Applications. The pointer comes first and goes last, so that no application lacks one.
func (s *Store) AddApplication(ctx context.Context, a blog.Application) (bool, error) {
	if err := s.setWaiting(ctx, applicantDays, pointerTo(a), true); err != nil {
		return false, err
	}
	rival, err := s.transact(ctx, insertApplication.withRow(rowOfApplication(a), nil))
	if err != nil {
		return false, err
	}
	if rival == nil || rival["id"] == timeUUID(a.ID) {
		return true, nil
	}
	return false, s.setWaiting(ctx, applicantDays, pointerTo(a), false)
}

// Application implements store.Applications.
func (s *Store) Application(ctx context.Context, shape blog.Login) (blog.Application, bool, error) {
	row, found, err := get[applicationRow](ctx, s, selectApplications.with(qb.M{"shape": []blog.Login{shape}}))
	if !found {
		return blog.Application{}, false, err
	}
	return row.application(), true, nil
}

// Applications implements store.Applications.
func (s *Store) Applications(ctx context.Context, after blog.ID, limit int) (applications []blog.Application, _ error) {
	span := blog.Span{From: cmp.Or(blog.PostID(after), blog.FirstPostIDAt(time.Unix(0, 0))), Ascending: true}
	for len(applications) < limit {
		span.Limit = min(limit-len(applications), batchRows)
		pointers, err := s.waiting(ctx, applicantDays, span)
		if err != nil {
			return nil, err
		}
		found, err := s.applicationsAt(ctx, pointers)
		if err != nil {
			return nil, err
		}
		if applications = append(applications, found...); len(pointers) < span.Limit {
			break
		}
		span.From = pointers[len(pointers)-1].ID
	}
	return applications, nil
}

// applicationsAt returns, in order, those that the pointers still lead to.
func (s *Store) applicationsAt(ctx context.Context, pointers []blog.PostRef) ([]blog.Application, error) {
	if len(pointers) == 0 {
		return nil, nil
	}
	shapes := make([]blog.Login, len(pointers))
	for i, pointer := range pointers {
		shapes[i] = pointer.Author
	}
	found, err := listAs(ctx, s, selectApplications.with(qb.M{"shape": shapes}), applicationRow.application)
	slices.SortFunc(found, func(a, b blog.Application) int { return a.ID.Compare(b.ID) })
	return slices.DeleteFunc(found, func(a blog.Application) bool { return !slices.Contains(pointers, pointerTo(a)) }), err
}

// DeleteApplication implements store.Applications.
func (s *Store) DeleteApplication(ctx context.Context, a blog.Application) error {
	if _, err := s.transact(ctx, deleteApplication.withRow(rowOfApplication(a), nil)); err != nil {
		return err
	}
	return s.setWaiting(ctx, applicantDays, pointerTo(a), false)
}
