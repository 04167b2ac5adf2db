package idempotency_test

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/testenv"
)

func reservation(content string) idempotency.Reservation {
	return idempotency.Reservation{ID: blog.NewPostID(time.Now()), Content: content}
}

func wantHeld(t *testing.T, keys idempotency.Keys, user blog.Login, key string, proposed, want idempotency.Reservation) {
	t.Helper()
	if got := keys.Reserve(t.Context(), user, key, proposed); got != want {
		t.Errorf("%s's %q: got %v, want %v", user, key, got, want)
	}
}

func firstReservationHolds(t *testing.T, one, other idempotency.Keys) {
	first, second := reservation("first"), reservation("second")
	wantHeld(t, one, "ada", "key", first, first)
	wantHeld(t, other, "ada", "key", second, first)
	wantHeld(t, other, "ada", "KEY", second, second)
	wantHeld(t, other, "bob", "key", second, second)
}

func TestMemory(t *testing.T) {
	keys := idempotency.NewMemory()
	firstReservationHolds(t, keys, keys)
}

func TestRedisIsSharedAndOutlivedByWhatEachInstanceSaw(t *testing.T) {
	redis := testenv.StartRedis(t)
	one, other := idempotency.NewRedis(testenv.ConnectRedis(t, redis.URL)), idempotency.NewRedis(testenv.ConnectRedis(t, redis.URL))
	firstReservationHolds(t, one, other)

	held := one.Reserve(t.Context(), "ada", "key", reservation("third"))
	redis.Kill()
	wantHeld(t, other, "ada", "key", reservation("fourth"), held)
}
