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
	for url, want := range map[string]string{
		"redis://:hunter2@" + redis.Address: "WRONGPASS",
		"redis://:hunter2@127.0.0.1:port":   "a host and a port",
		redis.Address:                       "such as redis://",
		// A character that ends the password early makes the rest look like an address.
		"redis://:hunter2/x@" + redis.Address:                                   "percent-encode",
		"redis://:hunter2#x@" + redis.Address:                                   "percent-encode",
		"redis://:%hunter2@" + redis.Address:                                    "percent-encode",
		"redis://" + redis.Address + "#hunter2@" + redis.Address:                "percent-encode",
		"redis://" + redis.Address + "?hunter2@" + redis.Address:                "percent-encode",
		"redis://" + redis.Address + "?master_set=a&sentinel_password=%hunter2": "percent-encode",
		"redis://" + redis.Address + "?master_set=a?sentinel_password=hunter2":  "percent-encode",
		"redis://" + redis.Address + "?sentinel_password=hunter2":               "master_set",
	} {
		_, err := redisconn.Open(url, "test", testenv.Discard)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "%hu") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", url, err, want)
		}
	}
}
