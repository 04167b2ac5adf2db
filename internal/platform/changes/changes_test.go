package changes_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	posted   = blog.Change{Kind: blog.PostAdded, Login: "зоя", Post: blog.NewPostID(time.Now())}
	signedIn = blog.Change{Kind: blog.TokenChanged, Login: "bob", Token: blog.TokenHash{1, 2}}
	anything = blog.Change{Kind: blog.AnythingChanged}
)

type source interface {
	Listen(listener func(blog.Change))
	CatchUp(ctx context.Context) bool
}

// instance is a bus, and what it has heard.
type instance struct {
	source
	mu    sync.Mutex
	heard []blog.Change
}

func listenTo(t *testing.T, bus source) *instance {
	i := &instance{source: bus}
	bus.Listen(func(change blog.Change) {
		i.mu.Lock()
		defer i.mu.Unlock()
		if change.Kind != "" {
			i.heard = append(i.heard, change)
		}
	})
	i.catchUp(t)
	return i
}

func (i *instance) publish(t *testing.T, change blog.Change) {
	if redis, ok := i.source.(*changes.Redis); ok {
		redis.Send(t.Context(), change)
		return
	}
	testenv.Check(t, i.source.(changes.Bus).Publish(t.Context(), change))
}

// catchUp returns what it has heard since the last call.
func (i *instance) catchUp(t *testing.T) []blog.Change {
	testenv.Eventually(t, "catching up", func() bool { return i.CatchUp(t.Context()) })
	i.mu.Lock()
	defer i.mu.Unlock()
	heard := i.heard
	i.heard = nil
	return heard
}

func (i *instance) want(t *testing.T, changes ...blog.Change) {
	t.Helper()
	if heard := i.catchUp(t); !slices.Equal(heard, changes) {
		t.Errorf("heard %v, want %v", heard, changes)
	}
}

func onRedis(t *testing.T, url string) *instance {
	bus := changes.NewRedis(testenv.ConnectRedis(t, url))
	t.Cleanup(bus.Close)
	return listenTo(t, bus)
}

func TestMemoryDeliversAtOnce(t *testing.T) {
	alone := listenTo(t, &changes.Memory{})
	alone.publish(t, posted)
	alone.want(t, posted)
}

func TestRedisDeliversOnceAndInOrderToTheOthers(t *testing.T) {
	redis := testenv.StartRedis(t)
	one, other := onRedis(t, redis.URL), onRedis(t, redis.URL)
	one.publish(t, posted)
	one.publish(t, signedIn)
	other.want(t, posted, signedIn)
	one.want(t)
	other.want(t)
}

func TestLostNoticesMeanThatAnythingChanged(t *testing.T) {
	for name, lose := range map[string]func(*testenv.Redis){
		"flushed":   func(r *testenv.Redis) { r.Do("FLUSHALL") },
		"trimmed":   func(r *testenv.Redis) { r.Do("XTRIM", "img2web:test:notices", "MAXLEN", "0") },
		"restarted": func(r *testenv.Redis) { r.Kill(); r.Start() },
		// The anchor is still there, so only the new connection tells.
		"restored": func(r *testenv.Redis) { r.Do("SAVE"); r.Kill(); r.Start() },
	} {
		t.Run(name, func(t *testing.T) {
			redis := testenv.StartRedis(t)
			reader := onRedis(t, redis.URL)
			lose(redis)
			if heard := reader.catchUp(t); !slices.Contains(heard, anything) {
				t.Errorf("heard %v", heard)
			}
		})
	}
}

func TestInstanceThatFailedToSendOwnsUp(t *testing.T) {
	redis := testenv.StartRedis(t)
	link := testenv.NewLink(t, redis.Address)
	cutOff, other := onRedis(t, "redis://"+link.Address), onRedis(t, redis.URL)
	link.SetCut(true)
	cutOff.publish(t, posted)
	if cutOff.CatchUp(t.Context()) {
		t.Error("caught up without Redis")
	}
	link.SetCut(false)
	cutOff.catchUp(t)
	other.want(t, anything)
}

// A command whose notice is refused ends before it can own up.
func TestAReaderThatSawWritesRefusedAssumesThatAnythingChanged(t *testing.T) {
	redis := testenv.StartRedis(t)
	reader := onRedis(t, redis.URL)
	redis.Do("CONFIG", "SET", "min-replicas-to-write", "1")
	testenv.Eventually(t, "the reader to notice", func() bool { return !reader.CatchUp(t.Context()) })
	redis.Do("CONFIG", "SET", "min-replicas-to-write", "0")
	reader.want(t, anything)
}

func TestOperatorRingsTheServersDoorbell(t *testing.T) {
	path := filepath.Join(t.TempDir(), "changed")
	open := func(rings bool) *instance {
		bell, err := changes.NewDoorbell(path, rings)
		testenv.Check(t, err)
		return listenTo(t, bell)
	}
	server, operator := open(false), open(true)
	server.publish(t, posted)
	server.want(t, posted)
	operator.publish(t, signedIn)
	server.want(t, anything)
	testenv.Check(t, os.Remove(path))
	if server.CatchUp(t.Context()) {
		t.Error("caught up without a bell")
	}
}
