package sqlite

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const (
	appColumns   = "id, secret, name, website, redirects, scopes, expires_at"
	grantColumns = "login, hash, app_id, app_name, scopes, generation, created_at, is_code, redirect, challenge"
)

func scanApp(rows *sql.Rows) (a blog.App, err error) {
	var redirects, scopes string
	var expiresAt int64
	err = rows.Scan(&a.ID, (*hashColumn)(&a.Secret), &a.Name, &a.Website, &redirects, &scopes, &expiresAt)
	a.Redirects, a.Scopes, a.ExpiresAt = strings.Fields(redirects), blog.ScopesOf(scopes), store.Time(expiresAt)
	return a, err
}

// PutApp implements store.Apps. It also clears out expired registrations, for want of a TTL.
func (s *Store) PutApp(ctx context.Context, a blog.App) error {
	return s.add(ctx, ordinary, `
		DELETE FROM apps WHERE expires_at BETWEEN 1 AND ?8;
		INSERT INTO apps (`+appColumns+`) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET expires_at = min(expires_at, ?7)`,
		a.ID, a.Secret[:], a.Name, a.Website, strings.Join(a.Redirects, "\n"), a.Scopes.String(), store.Seconds(a.ExpiresAt), time.Now().Unix())
}

// App implements store.Apps.
func (s *Store) App(ctx context.Context, id string) (blog.App, bool, error) {
	return get(ctx, s, scanApp, "SELECT "+appColumns+" FROM apps WHERE id = ?", id)
}

// Apps implements store.Apps.
func (s *Store) Apps(ctx context.Context, after string, limit int) ([]blog.App, error) {
	return list(ctx, s, scanApp, "SELECT "+appColumns+" FROM apps WHERE id > ? ORDER BY id LIMIT ?", after, limit)
}

func scanGrant(rows *sql.Rows) (g blog.Grant, err error) {
	var scopes string
	var createdAt int64
	err = rows.Scan(&g.Login, (*hashColumn)(&g.Hash), &g.AppID, &g.AppName, &scopes, &g.Generation, &createdAt, &g.IsCode, &g.Redirect, &g.Challenge)
	g.Scopes, g.CreatedAt = blog.ScopesOf(scopes), time.UnixMilli(createdAt).UTC()
	return g, err
}

// AddGrant implements store.Apps.
func (s *Store) AddGrant(ctx context.Context, g blog.Grant) error {
	return s.exec(ctx, "INSERT INTO grants ("+grantColumns+") SELECT ?1, ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE "+notDeleted+" ON CONFLICT DO NOTHING",
		g.Login, g.Hash[:], g.AppID, g.AppName, g.Scopes.String(), g.Generation, g.CreatedAt.UnixMilli(), g.IsCode, g.Redirect, g.Challenge)
}

// Grant implements store.Apps.
func (s *Store) Grant(ctx context.Context, id blog.TokenID) (blog.Grant, bool, error) {
	return get(ctx, s, scanGrant, "SELECT "+grantColumns+" FROM grants WHERE login = ? AND hash = ?", id.Login, id.Hash[:])
}

// Grants implements store.Apps.
func (s *Store) Grants(ctx context.Context, login blog.Login) ([]blog.Grant, error) {
	return list(ctx, s, scanGrant, "SELECT "+grantColumns+" FROM grants WHERE login = ?", login)
}

// TakeGrant implements store.Apps.
func (s *Store) TakeGrant(ctx context.Context, id blog.TokenID) (bool, error) {
	return s.write(ctx, essential, "DELETE FROM grants WHERE login = ? AND hash = ?", id.Login, id.Hash[:])
}
