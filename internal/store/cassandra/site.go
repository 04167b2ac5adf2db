package cassandra

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	siteTable = table.New(table.Metadata{Name: "site", PartKey: []string{"name"}})

	selectSite        = cql(siteTable.Get("id", "restored_from", "secret", "derived_version", "backed_up_at", "file_check"))
	updateSiteOrigin  = cql(siteTable.UpdateBuilder("restored_from").Existing().ToCql())
	updateSiteDerived = cql(siteTable.UpdateBuilder("derived_version").Existing().ToCql())
	updateSiteBackup  = cql(siteTable.UpdateBuilder("backed_up_at").Existing().ToCql())
	updateSiteCheck   = cql(siteTable.UpdateBuilder("file_check").Existing().ToCql())
	updateSiteSecret  = cql(siteTable.UpdateBuilder("secret").If(qb.EqLit("secret", "null")).ToCql())

	theSite = qb.M{"name": "site"}
)

type siteRow struct {
	ID           string
	RestoredFrom string
	Secret       string
	Derived      int `db:"derived_version"`
	BackedUpAt   int64
	FileCheck    string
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
	site := blog.Site{ID: row.ID, RestoredFrom: row.RestoredFrom, Secret: row.Secret, Derived: row.Derived, BackedUpAt: store.Time(row.BackedUpAt)}
	site.Check, err = store.DecodeCheck(row.FileCheck)
	return site, outage(err)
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

// SetBackedUp implements store.Store.
func (s *Store) SetBackedUp(ctx context.Context, at time.Time) error {
	_, err := s.transact(ctx, updateSiteBackup.withRow(siteRow{BackedUpAt: store.Seconds(at)}, theSite))
	return err
}

// SetCheck implements store.Store.
func (s *Store) SetCheck(ctx context.Context, check blog.Check) error {
	_, err := s.transact(ctx, updateSiteCheck.withRow(siteRow{FileCheck: store.EncodeCheck(check)}, theSite))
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
