// Package apptest runs a whole site inside a test.
package apptest

import (
	"net/http/httptest"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// CacheBytes is a cache that no test fills.
const CacheBytes = 32 << 20

// Site is a running site, and a stranger who calls it.
type Site struct {
	*app.Site
	*testenv.Client
}

// Alone returns the backends of a lone instance on a store.
func Alone(s store.Store) app.Backends {
	return app.Backends{Store: s, Media: media.New(media.Config{Database: s}), Shared: app.InMemory()}
}

// WithRedis returns the backends of one of several instances on a store.
func WithRedis(t testing.TB, s store.Store, redisURL string) app.Backends {
	backends := Alone(s)
	var stop func()
	backends.Shared, stop = app.InRedis(testenv.ConnectRedis(t, redisURL))
	t.Cleanup(stop)
	return backends
}

// Serve serves a site on loopback until the test ends.
func Serve(t testing.TB, backends app.Backends, options app.Options) *Site {
	t.Helper()
	running := app.New(backends, options)
	t.Cleanup(running.Close)
	handler, err := running.Fronts(t.Context().Done()).Handler()
	testenv.Check(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &Site{Site: running, Client: testenv.NewClient(t, server.URL)}
}

// Embedded serves an empty site as a laptop would: on the embedded store, with the cache on.
func Embedded(t testing.TB, options app.Options) *Site {
	t.Helper()
	options.CacheBytes = CacheBytes
	return Serve(t, Alone(testenv.OpenSQLite(t, t.TempDir())), options)
}
