package ratelimit

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mediocregopher/radix/v4"
	"pgregory.net/rapid"

	"github.com/img2web/img2web/internal/testenv"
)

// model remembers every admitted request, and finds a wait by trying each second.
type model []time.Duration

func (m model) inWindow(now time.Duration, rule Rule) (recent []time.Duration) {
	for _, at := range m {
		if now-at < rule.Window {
			recent = append(recent, at)
		}
	}
	return recent
}

func (m model) decide(now time.Duration, rule Rule) Decision {
	recent := m.inWindow(now, rule)
	for wait := time.Duration(0); ; wait += time.Second {
		if len(m.inWindow(now+wait, rule)) >= rule.Limit || len(m) > 0 && now+wait-m[len(m)-1] < rule.Gap {
			continue
		}
		if wait > 0 {
			return Decision{Remaining: rule.Limit - len(recent), Wait: wait}
		}
		return Decision{Allowed: true, Remaining: rule.Limit - len(recent) - 1, Wait: append(recent, now)[0] + rule.Window - now}
	}
}

func TestBothLimitersFollowTheModel(t *testing.T) {
	var now time.Duration
	epoch := time.UnixMicro(1_800_000_000_123_457)

	t.Run("memory", func(t *testing.T) {
		limiter := NewMemory()
		limiter.now = func() time.Time { return epoch.Add(now) }
		followsModel(t, limiter, func(to time.Duration) { now = to })
	})
	t.Run("redis", func(t *testing.T) {
		conn := testenv.ConnectRedis(t, testenv.StartRedis(t).URL)
		limiter := NewRedis(conn)
		limiter.fallback = nil // A failing script must not pass unseen.
		// The real script, on a clock that the test sets.
		limiter.script = radix.NewEvalScript("local now = tonumber(redis.call('GET', 'clock'))\n" + windowScript)
		followsModel(t, limiter, func(to time.Duration) {
			testenv.Check(t, conn.Do(t.Context(), radix.Cmd(nil, "SET", "clock", strconv.FormatInt(epoch.Add(to).UnixMicro(), 10))))
		})
	})
}

func followsModel(t *testing.T, limiter Limiter, setClock func(time.Duration)) {
	round := 0
	testenv.Property(t, func(t *rapid.T) {
		round++
		seconds := func(label string, least, most int) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(t, label)) * time.Second
		}
		rule := Rule{Limit: rapid.IntRange(1, 5).Draw(t, "limit"), Window: seconds("window", 60, 90), Gap: seconds("gap", 0, 15)}
		models, now := map[string]model{}, time.Duration(0)
		for range 30 {
			now += seconds("pause", 0, 40)
			setClock(now)
			key := fmt.Sprint(round, rapid.SampledFrom([]string{"a", "b"}).Draw(t, "key"))
			want, counting, decide := models[key].decide(now, rule), rapid.IntRange(0, 3).Draw(t, "checking") < 3, limiter.Check
			if counting {
				decide = limiter.Take
			}
			if got := decide(t.Context(), key, rule); got != want {
				t.Fatalf("at %v after %v: got %+v, want %+v", now, models[key], got, want)
			}
			if counting && want.Allowed {
				models[key] = append(models[key], now)
			}
		}
	})
}

func TestLimitsHoldWhileRedisIsDown(t *testing.T) {
	redis := testenv.StartRedis(t)
	limiter, rule := NewRedis(testenv.ConnectRedis(t, redis.URL)), Rule{Limit: 1, Window: time.Hour}
	redis.Kill()
	if first, second := limiter.Take(t.Context(), "key", rule), limiter.Take(t.Context(), "key", rule); !first.Allowed || second.Allowed {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestLimitsHoldWhileRedisIsFull(t *testing.T) {
	redis := testenv.StartRedis(t)
	limiter, rule := NewRedis(testenv.ConnectRedis(t, redis.URL)), Rule{Limit: 1, Window: time.Hour}
	redis.Fill()
	limiter.Take(t.Context(), "key", rule)
	// A check writes nothing, so a full Redis would answer it, from a log that lacks the request above.
	for range 20 {
		if limiter.Check(t.Context(), "key", rule).Allowed {
			t.Fatal("a second request is allowed")
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestRulesAsPeopleTypeThem(t *testing.T) {
	want := Rules{Post: {Limit: 100, Window: time.Minute, Gap: 2 * time.Second}, Read: {Limit: 5, Window: time.Second}}
	for _, settings := range [][]string{
		{"off", "post=100/1m,gap=2s", "read=5/1s"},
		{" OFF ", "Post = 100 / 60s, gap = 2s", "read=5/s", ""},
		{"off post=100/m,gap=2000ms read=5/1s"},
		{"off,post=100/1m,gap=2s,read=5/1s"},
		{"post=100/1m,gap=2s; read=5/1s; login=off; signup=off; subscribe=off; react=off; report=off"},
	} {
		if got, err := ParseRules(settings); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", settings, got, err)
		}
	}
	for _, setting := range []string{"posts=1/1m", "post", "post=0/1m", "post=1", "post=1/60", "post=1/1m,gap=2m", "post=1/1m,gap=x", "post=-1/1m"} {
		if _, err := ParseRules([]string{setting}); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("%q: got %v, want an error that names it", setting, err)
		}
	}
}

func FuzzParseRules(f *testing.F) {
	f.Add("post=100/1m,gap=2s read=5/s")
	f.Fuzz(func(t *testing.T, setting string) {
		rules, _ := ParseRules([]string{setting})
		for class, rule := range rules {
			if rule.Limit < 1 || rule.Window <= 0 || rule.Gap < 0 {
				t.Errorf("%q gives %s the rule %+v", setting, class, rule)
			}
		}
	})
}

func TestWhatIsAdmittedOnCreditIsCounted(t *testing.T) {
	redis, rule := testenv.StartRedis(t), Rule{Limit: largeLimit, Window: time.Hour}
	one, other := NewRedis(testenv.ConnectRedis(t, redis.URL)), NewRedis(testenv.ConnectRedis(t, redis.URL))
	for range 5 {
		one.Take(t.Context(), "quiet", rule)
	}
	testenv.Eventually(t, "five to be counted", func() bool { return other.Check(t.Context(), "quiet", rule).Remaining == rule.Limit-5-1 })

	var admitted atomic.Int64
	testenv.Concurrently(10, func(i int) error {
		for request := range 300 {
			if []*Redis{one, other}[(i+request)%2].Take(t.Context(), "busy", rule).Allowed {
				admitted.Add(1)
			}
		}
		return nil
	})
	if admitted.Load() != largeLimit {
		t.Errorf("two instances admitted %d of 3,000 requests, want %d", admitted.Load(), largeLimit)
	}
}
