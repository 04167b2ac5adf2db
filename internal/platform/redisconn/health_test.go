package redisconn_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/testenv"
)

// connectLogged also returns a function that reads the connection's log.
func connectLogged(t *testing.T, url string) (*redisconn.Conn, func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testenv.Check(t, err)
	t.Cleanup(func() { file.Close() })
	conn, err := redisconn.Open(url, "test", slog.New(slog.NewTextHandler(file, nil)))
	testenv.Check(t, err)
	t.Cleanup(conn.Close)
	return conn, func() string { return string(testenv.ReadFile(t, file.Name())) }
}

// keepUsing writes and reads for the time of several probes.
func keepUsing(t *testing.T, conn *redisconn.Conn) {
	for range 20 {
		_ = conn.Do(t.Context(), radix.Cmd(nil, "SET", "key", "written"))
		_ = conn.Try(t.Context(), radix.Cmd(nil, "GET", "key"))
		time.Sleep(20 * time.Millisecond)
	}
}

func wantOneLine(t *testing.T, log, want string) {
	t.Helper()
	if strings.Count(log, "\n") != 1 || !strings.Contains(log, want) {
		t.Errorf("want one line with %q, got %d:\n%.600s", want, strings.Count(log, "\n"), log)
	}
}

func TestAFullRedisStaysDownAndIsLoggedOnce(t *testing.T) {
	redis := testenv.StartRedis(t)
	conn, log := connectLogged(t, redis.URL)
	redis.Fill()
	keepUsing(t, conn)
	wantOneLine(t, log(), "redis is full")

	// A key expires, and another takes its place.
	redis.Do("CONFIG", "SET", "maxmemory", "0")
	keepUsing(t, conn)
	redis.Fill()
	keepUsing(t, conn)
	wantOneLine(t, log(), "redis is full")

	// Without the pause, the probe alone keeps it down.
	conn.SetRefusalPause(0)
	keepUsing(t, conn)
	wantOneLine(t, log(), "redis is full")

	redis.Do("CONFIG", "SET", "maxmemory", "0")
	testenv.Eventually(t, "recovery", conn.IsUp)
}

func TestAServerStartsAndSweepsWhileRedisIsFull(t *testing.T) {
	redis := testenv.StartRedis(t)
	redis.Do("SET", "img2web:test:limit:endless", "")
	redis.Fill()
	conn, log := connectLogged(t, redis.URL)
	repaired, err := conn.Sweep(t.Context(), nil, false)
	testenv.Check(t, err)
	if repaired != 1 || conn.IsUp() {
		t.Errorf("repaired %d keys, and Redis is up: %v", repaired, conn.IsUp())
	}
	wantOneLine(t, log(), "redis is full")
}

func TestOtherRefusalsAreSteadyToo(t *testing.T) {
	for code, refuse := range map[string][]string{
		"NOREPLICAS": {"CONFIG", "SET", "min-replicas-to-write", "1"},
		"NOPERM":     {"ACL", "SETUSER", "default", "-get"},
	} {
		t.Run(code, func(t *testing.T) {
			redis := testenv.StartRedis(t)
			conn, log := connectLogged(t, redis.URL)
			redis.Do(refuse...)
			keepUsing(t, conn)
			wantOneLine(t, log(), code)
		})
	}
}
