// Package apptest runs a whole site inside a test.
package apptest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"testing"

	"golang.org/x/crypto/argon2"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// CacheBytes is a cache that no test fills.
const CacheBytes = 32 << 20

// Site is a running site, and a stranger who calls it.
type Site struct {
	*app.Site
	*testenv.Client

	t testing.TB
}

// Alone returns the backends of a lone instance on a store.
func Alone(s store.Store) app.Backends {
	return app.Backends{
		Store: s, Media: media.New(media.Config{Database: s}), Notices: &changes.Memory{}, Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory(),
	}
}

// Together returns a function that gives the backends of one more instance on a store. The
// instances hear one another's changes at once, and keep their limits and keys in one Redis.
func Together(t testing.TB) func(store.Store) app.Backends {
	redis, notices := testenv.StartRedis(t), &changes.Memory{}
	return func(s store.Store) app.Backends {
		backends, conn := Alone(s), testenv.ConnectRedis(t, redis.URL)
		backends.Notices, backends.Limiter, backends.Keys = notices, ratelimit.NewRedis(conn), idempotency.NewRedis(conn)
		return backends
	}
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
	return &Site{Site: running, Client: testenv.NewClient(t, server.URL), t: t}
}

// Embedded serves an empty site as a laptop would: on the embedded store, with the caches on.
func Embedded(t testing.TB, options app.Options) *Site {
	t.Helper()
	options.CacheBytes, options.ImageCacheBytes = cmp.Or(options.CacheBytes, CacheBytes), cmp.Or(options.ImageCacheBytes, CacheBytes)
	return Serve(t, Alone(testenv.OpenSQLite(t, t.TempDir())), options)
}

// memberHash is that of testenv.Password, at the lowest cost.
var memberHash = "$argon2id$v=19$m=8,t=1,p=1$" + base64.RawStdEncoding.EncodeToString([]byte("saltsalt")) + "$" +
	base64.RawStdEncoding.EncodeToString(argon2.IDKey([]byte(testenv.Password), []byte("saltsalt"), 1, 8, 1, 32))

// Member is SignUp without the cost of hashing a password, and for any login.
func (s *Site) Member(login string) *testenv.Client {
	s.t.Helper()
	user := testenv.StoredUser(blog.Login(login))
	user.PasswordHash = memberHash
	_, err := s.Store.CreateUser(s.t.Context(), user)
	testenv.Check(s.t, err)
	testenv.Check(s.t, s.Notices.Publish(s.t.Context(), blog.Change{Kind: blog.UserChanged, Login: user.Login}))
	testenv.Check(s.t, s.Discovery.Index(s.t.Context(), user.Login))
	return s.SignIn(login)
}

// Admin is Member for an admin.
func (s *Site) Admin(login string) *testenv.Client {
	s.t.Helper()
	caller := s.Member(login)
	testenv.Check(s.t, s.Accounts.SetRole(s.t.Context(), blog.Operator, blog.Login(login), blog.Admin))
	return caller
}

// Moderator is Member for a moderator.
func (s *Site) Moderator(login string) *testenv.Client {
	s.t.Helper()
	caller := s.Member(login)
	testenv.Check(s.t, s.Accounts.SetRole(s.t.Context(), blog.Operator, blog.Login(login), blog.Moderator))
	return caller
}

// Key returns the caller of a new service key.
func (s *Site) Key(name string) *testenv.Client {
	s.t.Helper()
	secret, err := s.Accounts.AddKey(s.t.Context(), name)
	testenv.Check(s.t, err)
	return s.With("Authorization", "Bearer "+secret)
}

// Services returns an instance's services on a store, with no fronts, and with these accounts.
func Services(t testing.TB, s store.Store, options app.Options, logins ...blog.Login) *app.Site {
	t.Helper()
	services := app.New(Alone(s), options)
	t.Cleanup(services.Close)
	for _, login := range logins {
		_, err := services.Accounts.AddWithoutPassword(t.Context(), login)
		testenv.Check(t, err)
	}
	return services
}

// OnEachStore runs a test on an empty site of each kind of store, with the caches on.
func OnEachStore(t *testing.T, options app.Options, test func(t *testing.T, s *Site)) {
	options.CacheBytes = CacheBytes
	testenv.EachStore(t, func(t *testing.T, database store.Store) { test(t, Serve(t, Alone(database), options)) })
}

// CacheMetric reads one of the metrics of a cache: its hits_total, misses_total or bytes.
func (s *Site) CacheMetric(name, metric string) int {
	server := httptest.NewServer(s.Options.Metrics.Handler())
	defer server.Close()
	return int(testenv.Metric(s.t, server.Listener.Addr().String(), fmt.Sprintf("img2web_cache_%s{cache=%q}", metric, name)))
}
