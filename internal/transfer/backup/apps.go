package backup

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// appSection has the registrations, which apps keep and expect to work. Their
// tokens are left out as people's own are, so everyone connects them again.
var appSection = section{
	blank: func() record { return &appRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		apps := blog.Walk("", func(a blog.App) string { return a.ID }, func(after string, limit int) ([]blog.App, error) {
			return d.Store.Apps(ctx, after, limit)
		})
		return writeAll(d, apps, func(a blog.App) record {
			return &appRecord{
				ID: a.ID, Secret: hexHash(a.Secret), Name: a.Name, Website: a.Website,
				Redirects: a.Redirects, Scopes: a.Scopes.String(), ExpiresAt: a.ExpiresAt.UTC(),
			}
		})
	},
}

type appRecord struct {
	ID        string    `json:"id"`
	Secret    hexHash   `json:"secret"`
	Name      string    `json:"name"`
	Website   string    `json:"website,omitzero"`
	Redirects []string  `json:"redirects"`
	Scopes    string    `json:"scopes"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

func (*appRecord) kind() string        { return "app" }
func (*appRecord) users() []blog.Login { return nil }

func (r *appRecord) check() error {
	if r.ID == "" || len(r.Redirects) == 0 {
		return errors.New("an app needs an id and a redirect")
	}
	return nil
}

// restore leaves out another site's apps, which know only that site's address.
func (r *appRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	expired := !r.ExpiresAt.IsZero() && r.ExpiresAt.Before(time.Now())
	_, there, err := to.Store.App(ctx, r.ID)
	if err != nil {
		return false, err
	}
	if there || expired || to.target == otherSite {
		return false, nil
	}
	return true, to.Store.PutApp(ctx, blog.App{
		ID: r.ID, Secret: blog.SecretHash(r.Secret), Name: r.Name, Website: r.Website,
		Redirects: r.Redirects, Scopes: blog.ScopesOf(r.Scopes), ExpiresAt: r.ExpiresAt,
	})
}

var markerSection = section{
	blank: func() record { return &markerRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			markers, err := d.Store.Markers(ctx, login)
			for _, marker := range markers {
				if err == nil {
					err = d.write(new(markerRecord(marker)))
				}
			}
			return err
		})
	},
}

type markerRecord struct {
	Login     blog.Login `json:"login"`
	Timeline  string     `json:"timeline"`
	LastRead  string     `json:"last_read"`
	Version   int64      `json:"version"`
	UpdatedAt time.Time  `json:"updated_at"`
}

func (*markerRecord) kind() string          { return "marker" }
func (r *markerRecord) users() []blog.Login { return []blog.Login{r.Login} }

func (r *markerRecord) check() error {
	if r.Timeline == "" {
		return errors.New("a marker needs a timeline")
	}
	return nil
}

func (r *markerRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if !to.admits(r) {
		return false, nil
	}
	markers, err := to.Store.Markers(ctx, r.Login)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(markers, func(there blog.Marker) bool { return there.Timeline == r.Timeline }) {
		return false, nil
	}
	return true, to.Store.PutMarker(ctx, blog.Marker(*r))
}
