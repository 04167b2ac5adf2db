package cache_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/testenv"
)

type notices bool

func (n notices) CatchUp(context.Context) bool { return bool(n) }

const lifetime = time.Minute

func (notices) Lifetime() time.Duration { return lifetime }

// source stands for the store: a value that changes, read by queries that take a second.
type source struct {
	cache          *cache.Cache[string, int]
	value, queries int
	err            error
}

func newSource() *source {
	return &source{cache: cache.New(registry(), cache.Spec[string, int]{MaxBytes: 1 << 20, BytesOf: func(int) int { return 8 }}), value: 1}
}

func (s *source) get(ctx context.Context) int {
	value, _ := s.cache.View(ctx).Get(ctx, "key", func(context.Context) (int, error) {
		s.queries++
		value, err := s.value, s.err
		time.Sleep(time.Second)
		return value, err
	})
	return value
}

// start begins a request, and returns once it has to wait.
func (s *source) start(ctx context.Context) <-chan int {
	result := make(chan int, 1)
	go func() { result <- s.get(cache.Allow(ctx, notices(true))) }()
	synctest.Wait()
	return result
}

func (s *source) want(t *testing.T, result <-chan int, value, queries int) {
	t.Helper()
	if got := <-result; got != value || s.queries != queries {
		t.Errorf("got %d after %d queries, want %d after %d", got, s.queries, value, queries)
	}
}

func TestRequestsShareOneQueryThoughItsCallerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSource()
		leaving, leave := context.WithCancel(t.Context())
		s.start(leaving)
		second := s.start(t.Context())
		leave()
		s.want(t, second, 1, 1)
		s.want(t, s.start(t.Context()), 1, 1)
	})
}

func TestQueryThatRacesAChangeIsNeitherJoinedNorKept(t *testing.T) {
	for name, forget := range map[string]func(*cache.Cache[string, int]){
		"invalidate": func(c *cache.Cache[string, int]) { c.Invalidate("key") },
		"clear":      (*cache.Cache[string, int]).Clear,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSource()
				early := s.start(t.Context())
				s.value = 2
				forget(s.cache)
				time.Sleep(time.Second / 2)
				late := s.start(t.Context())
				s.want(t, early, 1, 2)
				s.want(t, s.start(t.Context()), 2, 2)
				s.want(t, late, 2, 2)
			})
		})
	}
}

func TestEntryExpiresFromTheStartOfItsFillThoughItGrows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := newSource(), time.Now()
		s.want(t, s.start(t.Context()), 1, 1)
		time.Sleep(time.Until(began.Add(lifetime * 3 / 4)))
		ctx := cache.Allow(t.Context(), notices(true))
		grown, err := s.cache.View(ctx).Grow(ctx, "key", func(n int) bool { return n > 1 }, func(_ context.Context, n int) (int, error) { return n + 10, nil })
		if grown != 11 || err != nil {
			t.Fatalf("grew to %d, %v", grown, err)
		}
		s.want(t, s.start(t.Context()), 11, 1)
		time.Sleep(lifetime / 4)
		s.want(t, s.start(t.Context()), 1, 2)
	})
}

func TestFailureIsNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSource()
		s.err = errors.New("down")
		<-s.start(t.Context())
		s.err = nil
		s.want(t, s.start(t.Context()), 1, 2)
	})
}

func TestOnlyARequestThatHasCaughtUpUsesTheCache(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSource()
		<-s.start(t.Context())
		s.value = 2
		for name, ctx := range map[string]context.Context{
			"not a request": t.Context(),
			"behind":        cache.Allow(t.Context(), notices(false)),
			"bypassing":     cache.Bypass(cache.Allow(t.Context(), notices(true))),
		} {
			if got := s.get(ctx); got != 2 {
				t.Errorf("%s: got the cached %d", name, got)
			}
		}
	})
}

func TestSizeStaysWithinTheBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bound = 100_000
		c, ctx := cache.New(registry(), cache.Spec[int, []byte]{MaxBytes: bound, BytesOf: func(value []byte) int { return len(value) }}), cache.Allow(t.Context(), notices(true))
		for key := range 2000 {
			if _, err := c.View(ctx).Get(ctx, key, func(context.Context) ([]byte, error) { return make([]byte, 1000), nil }); err != nil {
				t.Fatal(err)
			}
		}
		synctest.Wait()
		if held := c.Usage().Bytes; held > bound || held < bound/2 {
			t.Errorf("holds %d bytes, with a bound of %d", held, bound)
		}
	})
}

func registry() cache.Registry {
	return cache.Registry{Notices: &changes.Memory{}, Watch: func(string, func() cache.Usage) {}}
}

func TestACacheDropsWhatItsSpecNames(t *testing.T) {
	bus, watched := &changes.Memory{}, map[string]func() cache.Usage{}
	c := cache.New(cache.Registry{Notices: bus, Watch: func(name string, usage func() cache.Usage) { watched[name] = usage }}, cache.Spec[blog.Login, int]{
		Name: "users", MaxBytes: 1 << 20, BytesOf: func(int) int { return 8 },
		InvalidatedBy: []blog.ChangeKind{blog.UserChanged}, KeysOf: cache.ByLogin, ClearedBy: []blog.ChangeKind{blog.SuspensionsChanged},
	})
	view := c.View(cache.Allow(t.Context(), bus))
	for kind, want := range map[blog.ChangeKind]string{blog.PostAdded: "adabob", blog.UserChanged: "bob", blog.SuspensionsChanged: "", blog.AnythingChanged: ""} {
		for _, login := range []blog.Login{"ada", "bob"} {
			_, err := view.Get(t.Context(), login, func(context.Context) (int, error) { return 1, nil })
			testenv.Check(t, err)
		}
		testenv.Check(t, bus.Publish(t.Context(), blog.Change{Kind: kind, Login: "ada"}))
		var kept []string
		for _, login := range []blog.Login{"ada", "bob"} {
			if _, found := view.Peek(login); found {
				kept = append(kept, string(login))
			}
		}
		if strings.Join(kept, "") != want {
			t.Errorf("after %s it has %q, want %q", kind, kept, want)
		}
	}
	if watched["users"]().Misses == 0 {
		t.Error("its misses are not reported under its name")
	}
}
