// Package store states what a database must do. Services declare the few
// methods that they need; package storetest holds every Store to this contract.
//
// A store knows no permissions. Its failures are blog.Unavailable, after which
// a write may or may not have happened. Every write can safely be repeated.
package store

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Store is a whole site's data.
type Store interface {
	Users
	Tokens
	Bindings
	Edges
	Posts
	Avatars
	Reactions
	Reposts
	Records
	Counts
	Suspensions
	Notifications
	Tags
	Listings
	Terms
	Albums
	Devices
	Imports
	Invites
	Reports
	Applications
	Held
	Keys
	Audit
	Documents
	Activity
	Apps
	Markers
	AccountNumbers
	Uploads
	Work

	// Site identifies the data.
	Site(ctx context.Context) (blog.Site, error)
	// SetRestoredFrom records which site's backup is restored here.
	SetRestoredFrom(ctx context.Context, siteID string) error
	// SetDerived records the schema version up to which derived data has been filled in.
	SetDerived(ctx context.Context, version int) error
	// SetBackedUp records when a whole backup was made.
	SetBackedUp(ctx context.Context, at time.Time) error
	// SetCheck records what a check of the stored files has found.
	SetCheck(ctx context.Context, check blog.Check) error
	// OwnStore is for files that have no other.
	OwnStore() OwnStore
	// Ready fails while the store cannot serve.
	Ready(ctx context.Context) error
	// Compact erases what has been deleted and gives its space back, if the database does not by itself.
	Compact(ctx context.Context) error
	Close() error
}
