package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Site implements store.Store.
func (s *Store) Site(ctx context.Context) (site blog.Site, err error) {
	err = s.readers.QueryRowContext(ctx, "SELECT id, restored_from, secret, derived_version FROM site").
		Scan(&site.ID, &site.RestoredFrom, &site.Secret, &site.Derived)
	return site, outage(err)
}

// SetRestoredFrom implements store.Store.
func (s *Store) SetRestoredFrom(ctx context.Context, siteID string) error {
	return s.exec(ctx, "UPDATE site SET restored_from = ?", siteID)
}

// SetDerived implements store.Store.
func (s *Store) SetDerived(ctx context.Context, version int) error {
	return s.exec(ctx, "UPDATE site SET derived_version = ?", version)
}

// Ready implements store.Store. A full disk still answers reads, so it is tried with a write.
func (s *Store) Ready(ctx context.Context) error {
	if _, err := s.Site(ctx); err != nil {
		return err
	}
	return outage(s.checkRoom(ctx))
}
