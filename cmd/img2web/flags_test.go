package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/testenv"
)

var silent = console{in: strings.NewReader(""), out: io.Discard, err: io.Discard}

func parseServe(args ...string) (*serveCommand, app.Options, error) {
	var parsed commands
	if _, err := parse(&parsed, args, silent); err != nil {
		return nil, app.Options{}, err
	}
	options, err := parsed.Serve.options(silent)
	return &parsed.Serve, options, err
}

func TestFlagsAsPeopleTypeThem(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "redis")
	testenv.Check(t, os.WriteFile(secret, []byte("\ufeffredis://cache\r\n"), 0o600))
	t.Setenv("IMG2WEB_REDIS_FILE", secret)
	t.Setenv("IMG2WEB_VISIBILITY", " Members")
	t.Setenv("IMG2WEB_RATE_LIMIT", "off post=5/1m,gap=1s")
	t.Setenv("IMG2WEB_AUTH", "password")
	serve, options, err := parseServe("--auth", "GATEWAY", "--cassandra", "a, b:9043,", "--consistency", "Local-Quorum", "--feed-cache-size", "1 mib",
		"--trusted-proxy", "10.0.0.0/8; ::1", "--cors-origin", "HTTPS://App.Example:443/", "--public-url", "https://photos.example/")
	testenv.Check(t, err)
	got := fmt.Sprintln(options.Gateway, options.MembersOnly, options.CacheBytes, options.Limits, options.TrustedProxies, options.CORSOrigins,
		options.PublicURL, serve.Redis, serve.cassandraConfig(nil).Hosts, serve.cassandraConfig(nil).Local)
	const want = "true true 1048576 map[post:{5 1m0s 1s}] [10.0.0.0/8 ::1/128] [https://app.example] https://photos.example redis://cache [a b:9043] true\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestFeedCacheIsOnUnlessTurnedOff(t *testing.T) {
	for args, want := range map[string]bool{
		"": true, "--feed-cache off": false, "--cassandra a": true, "--cassandra a --feed-cache on": true, "--cassandra a --redis redis://b": true,
	} {
		if _, options, err := parseServe(strings.Fields(args)...); err != nil || options.CacheBytes > 0 != want {
			t.Errorf("%q: a cache of %d bytes, %v", args, options.CacheBytes, err)
		}
	}
}

func TestMastodonAPIIsOnUnlessBehindAGateway(t *testing.T) {
	for args, want := range map[string]bool{"": true, "--mastodon-api OFF": false, "--auth gateway": false, "--auth gateway --mastodon-api on": true} {
		if _, options, err := parseServe(strings.Fields(args)...); err != nil || options.NoApps == want {
			t.Errorf("%q: NoApps is %t, %v", args, options.NoApps, err)
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for flag, value := range map[string]string{
		"--site-name": strings.Repeat("é", 65), "--auth": "none", "--consistency": "ONE", "--feed-cache-size": "big", "--allow-ip": "10.0.0.0/33", "--public-url": "photos.example", "--cors-origin": "https://a.example/app",
	} {
		if _, _, err := parseServe(flag, value); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s %s: %v", flag, value, err)
		}
	}
}

func TestFederationNeedsAnHTTPSNameAndAPublicSite(t *testing.T) {
	for args, want := range map[string]string{
		"--federation on": "--public-url",
		"--federation on --public-url http://a.example":                       "--public-url",
		"--federation on --public-url https://a.example --visibility members": "--visibility members",
		"--federation Allow-List --public-url https://a.example":              "<nil>",
	} {
		if _, _, err := parseServe(strings.Fields(args)...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}
