package cassandra

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	siteTable = table.New(table.Metadata{Name: "site", PartKey: []string{"name"}})

	selectSite        = cql(siteTable.Get("id", "restored_from", "secret", "derived_version"))
	updateSiteOrigin  = cql(siteTable.UpdateBuilder("restored_from").Existing().ToCql())
	updateSiteDerived = cql(siteTable.UpdateBuilder("derived_version").Existing().ToCql())
	updateSiteSecret  = cql(siteTable.UpdateBuilder("secret").If(qb.EqLit("secret", "null")).ToCql())

	theSite = qb.M{"name": "site"}
)

type siteRow struct {
	ID           string
	RestoredFrom string
	Secret       string
	Derived      int `db:"derived_version"`
}

// Site implements store.Store.
func (s *Store) Site(ctx context.Context) (blog.Site, error) {
	row, found, err := get[siteRow](ctx, s, selectSite.with(theSite))
	if err != nil {
		return blog.Site{}, err
	}
	if !found {
		return blog.Site{}, outage(errors.New("the site table is empty"))
	}
	return blog.Site(row), nil
}

// Ready implements store.Store.
func (s *Store) Ready(ctx context.Context) error {
	_, err := s.Site(ctx)
	return err
}

// SetRestoredFrom implements store.Store.
func (s *Store) SetRestoredFrom(ctx context.Context, siteID string) error {
	_, err := s.transact(ctx, updateSiteOrigin.withRow(siteRow{RestoredFrom: siteID}, theSite))
	return err
}

// SetDerived implements store.Store.
func (s *Store) SetDerived(ctx context.Context, version int) error {
	_, err := s.transact(ctx, updateSiteDerived.withRow(siteRow{Derived: version}, theSite))
	return err
}

// makeSecret gives a site its secret, which schema.cql cannot.
func (s *Store) makeSecret(ctx context.Context) error {
	site, err := s.Site(ctx)
	if err != nil {
		return err
	}
	if site.Secret == "" {
		_, err = s.transact(ctx, updateSiteSecret.withRow(siteRow{Secret: rand.Text()}, theSite))
	}
	return err
}
