// Package marker keeps how far each user has read, so that their apps agree on it.
package marker

import (
	"context"
	"regexp"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Store is the part of store.Store that markers use.
type Store interface {
	PutMarker(ctx context.Context, marker blog.Marker) error
	Markers(ctx context.Context, login blog.Login) ([]blog.Marker, error)
}

// The timelines that have a marker.
const (
	Home          = "home"
	Notifications = "notifications"
	// Cleared is the last of the notifications that apps are to leave out.
	Cleared = "cleared"
)

// Service applies the rules.
type Service struct {
	store Store
	now   func() time.Time
}

// New returns a Service.
func New(store Store, now func() time.Time) *Service { return &Service{store: store, now: now} }

// Of returns a user's markers, by timeline.
func (s *Service) Of(ctx context.Context, user blog.Login) (map[string]blog.Marker, error) {
	stored, err := s.store.Markers(ctx, user)
	markers := make(map[string]blog.Marker, len(stored))
	for _, marker := range stored {
		markers[marker.Timeline] = marker
	}
	return markers, err
}

var idSyntax = regexp.MustCompile(`^[0-9]{1,128}$`)

// Set moves a marker, either way. The latest call wins.
func (s *Service) Set(ctx context.Context, user blog.Login, timeline, lastRead string) (blog.Marker, error) {
	if !idSyntax.MatchString(lastRead) {
		return blog.Marker{}, blog.Errorf(blog.InvalidParameter, "last_read_id must be an id, not %.20q", lastRead)
	}
	markers, err := s.Of(ctx, user)
	if err != nil {
		return blog.Marker{}, err
	}
	marker := blog.Marker{Login: user, Timeline: timeline, LastRead: lastRead, Version: markers[timeline].Version + 1, UpdatedAt: s.now()}
	return marker, s.store.PutMarker(ctx, marker)
}
