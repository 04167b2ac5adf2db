package sqlite

import (
	"context"
	"path/filepath"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// OwnFolder is the name of the folder beside the database that is its store.OwnStore.
const OwnFolder = "files"

// OwnStore implements store.Store.
func (s *Store) OwnStore() store.OwnStore {
	return store.OwnStore{Folder: filepath.Join(s.dir, OwnFolder)}
}

// Site implements store.Store.
func (s *Store) Site(ctx context.Context) (site blog.Site, _ error) {
	var backedUpAt int64
	var check string
	err := s.readers.QueryRowContext(ctx, "SELECT id, restored_from, secret, derived_version, backed_up_at, file_check FROM site").
		Scan(&site.ID, &site.RestoredFrom, &site.Secret, &site.Derived, &backedUpAt, &check)
	if err != nil {
		return site, outage(err)
	}
	site.BackedUpAt = store.Time(backedUpAt)
	site.Check, err = store.DecodeCheck(check)
	return site, outage(err)
}

// SetBackedUp implements store.Store.
func (s *Store) SetBackedUp(ctx context.Context, at time.Time) error {
	return s.exec(ctx, "UPDATE site SET backed_up_at = ?", store.Seconds(at))
}

// SetCheck implements store.Store.
func (s *Store) SetCheck(ctx context.Context, check blog.Check) error {
	return s.exec(ctx, "UPDATE site SET file_check = ?", store.EncodeCheck(check))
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
