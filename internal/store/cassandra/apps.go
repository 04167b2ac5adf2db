package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	appColumns = []string{"id", "secret", "name", "website", "redirects", "scopes", "expires_at"}
	appsTable  = table.New(table.Metadata{Name: "apps", Columns: appColumns, PartKey: appColumns[:1]})

	insertApp       = cql(appsTable.InsertBuilder().TTLNamed("ttl").TimestampNamed("at").ToCql())
	selectApp       = cql(appsTable.Get(appColumns...))
	selectApps      = cql(qb.Select("apps").Columns(appColumns...).LimitNamed("limit").ToCql())
	selectAppsAfter = cql(qb.Select("apps").Columns(appColumns...).Where(qb.Token("id").Gt()).LimitNamed("limit").ToCql())

	grantColumns = []string{"login", "hash", "app_id", "app_name", "scopes", "generation", "created_at", "is_code", "redirect", "challenge"}
	grantsTable  = table.New(table.Metadata{Name: "grants", Columns: grantColumns, PartKey: grantColumns[:1], SortKey: grantColumns[1:2]})

	insertGrant  = cql(grantsTable.InsertBuilder().Unique().TTLNamed("ttl").ToCql())
	selectGrant  = cql(grantsTable.Get(grantColumns...))
	selectGrants = cql(grantsTable.Select(grantColumns...))
	deleteGrant  = cql(grantsTable.DeleteBuilder().Existing().ToCql())
)

type appRow struct {
	ID, Name, Website, Scopes string
	Secret                    []byte
	Redirects                 []string
	ExpiresAt                 int64
}

func (r appRow) app() blog.App {
	return blog.App{
		ID: r.ID, Secret: hashOf(r.Secret), Name: r.Name, Website: r.Website,
		Redirects: r.Redirects, Scopes: blog.ScopesOf(r.Scopes), ExpiresAt: store.Time(r.ExpiresAt),
	}
}

// PutApp implements store.Apps. A row changes only once, so two write times are enough to order its writes.
func (s *Store) PutApp(ctx context.Context, a blog.App) error {
	row := appRow{
		ID: a.ID, Secret: a.Secret[:], Name: a.Name, Website: a.Website,
		Redirects: a.Redirects, Scopes: a.Scopes.String(), ExpiresAt: store.Seconds(a.ExpiresAt),
	}
	const unused, kept = 1, 2
	if a.ExpiresAt.IsZero() {
		return s.write(ctx, insertApp.withRow(row, qb.M{"ttl": 0, "at": kept}))
	}
	return s.write(ctx, insertApp.withRow(row, qb.M{"ttl": max(1, qb.TTL(time.Until(a.ExpiresAt))), "at": unused}))
}

// App implements store.Apps.
func (s *Store) App(ctx context.Context, id string) (blog.App, bool, error) {
	row, found, err := get[appRow](ctx, s, selectApp.with(qb.M{"id": id}))
	return row.app(), found, err
}

// Apps implements store.Apps.
func (s *Store) Apps(ctx context.Context, after string, limit int) ([]blog.App, error) {
	page := selectAppsAfter
	if after == "" {
		page = selectApps
	}
	return listAs(ctx, s, page.with(qb.M{"id": after, "limit": limit}), appRow.app)
}

type grantRow struct {
	Login                  blog.Login
	Hash                   []byte
	AppID, AppName, Scopes string
	Generation             int64
	CreatedAt              time.Time
	IsCode                 bool
	Redirect, Challenge    string
}

func (r grantRow) grant() blog.Grant {
	return blog.Grant{
		TokenID: blog.TokenID{Login: r.Login, Hash: hashOf(r.Hash)}, AppID: r.AppID, AppName: r.AppName, Scopes: blog.ScopesOf(r.Scopes),
		Generation: r.Generation, CreatedAt: r.CreatedAt, IsCode: r.IsCode, Redirect: r.Redirect, Challenge: r.Challenge,
	}
}

// AddGrant implements store.Apps.
func (s *Store) AddGrant(ctx context.Context, g blog.Grant) error {
	row := grantRow{
		Login: g.Login, Hash: g.Hash[:], AppID: g.AppID, AppName: g.AppName, Scopes: g.Scopes.String(),
		Generation: g.Generation, CreatedAt: g.CreatedAt, IsCode: g.IsCode, Redirect: g.Redirect, Challenge: g.Challenge,
	}
	var lifetime time.Duration
	if g.IsCode {
		lifetime = blog.CodeLifetime
	}
	_, err := s.transact(ctx, insertGrant.withRow(row, qb.M{"ttl": qb.TTL(lifetime)}))
	return err
}

// Grant implements store.Apps.
func (s *Store) Grant(ctx context.Context, id blog.TokenID) (blog.Grant, bool, error) {
	row, found, err := get[grantRow](ctx, s, selectGrant.withRow(keyOfToken(id), nil))
	return row.grant(), found, err
}

// Grants implements store.Apps.
func (s *Store) Grants(ctx context.Context, login blog.Login) ([]blog.Grant, error) {
	return listAs(ctx, s, selectGrants.with(qb.M{"login": login}), grantRow.grant)
}

// TakeGrant implements store.Apps.
func (s *Store) TakeGrant(ctx context.Context, id blog.TokenID) (bool, error) {
	obstacle, err := s.transact(ctx, deleteGrant.withRow(keyOfToken(id), nil))
	return err == nil && obstacle == nil, err
}
