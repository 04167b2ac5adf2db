package redisconn_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/testenv"
)

func TestSweepRepairsOnlyItsOwnKeysWithoutKEYS(t *testing.T) {
	redis := testenv.StartRedis(t)
	conn := testenv.ConnectRedis(t, redis.URL)
	redis.Do("EVAL", "for i = 1, 1200 do redis.call('SET', 'img2web:test:limit:' .. i, '') end", "0")
	redis.Do("SET", "img2web:test:limit:healthy", "", "EX", "9000")
	redis.Do("MSET", "img2web:test2:limit:1", "", "someone-elses", "")
	for _, step := range []struct {
		dryRun bool
		want   int
	}{{true, 1200}, {false, 1200}, {false, 0}} {
		repaired, err := conn.Sweep(t.Context(), map[string]time.Duration{"limit": time.Hour}, step.dryRun)
		if repaired != step.want || err != nil {
			t.Errorf("%+v: repaired %d, %v", step, repaired, err)
		}
	}
	for key, want := range map[string]int{"img2web:test:limit:7": 3600, "img2web:test:limit:healthy": 9000, "img2web:test2:limit:1": -1, "someone-elses": -1} {
		if ttl, _ := strconv.Atoi(redis.Do("TTL", key)); ttl > want || ttl < want-600 {
			t.Errorf("%s has TTL %d, want %d", key, ttl, want)
		}
	}
	if strings.Contains(redis.Do("INFO", "commandstats"), "cmdstat_keys") {
		t.Error("it used KEYS")
	}
}

func TestOpensWhileRedisIsDownAndConnectsLater(t *testing.T) {
	redis := testenv.StartRedis(t)
	redis.Kill()
	conn := testenv.ConnectRedis(t, redis.URL)
	if conn.IsUp() {
		t.Error("up, with no server")
	}
	redis.Start()
	testenv.Eventually(t, "the connection", conn.IsUp)
}

func TestMistakesAreNamedWithoutThePassword(t *testing.T) {
	redis := testenv.StartRedis(t)
	redis.Do("CONFIG", "SET", "requirepass", "right")
	for _, url := range []string{"redis://:hunter2@" + redis.Address, "redis://:hunter2@127.0.0.1:port", redis.Address} {
		if _, err := redisconn.Open(url, "test", testenv.Discard); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
