package api_test

import (
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/testenv"
)

var loopback = route.Networks{netip.MustParsePrefix("127.0.0.0/8")}

func hourly(class ratelimit.Class, limit int) ratelimit.Rules {
	return ratelimit.Rules{class: {Limit: limit, Window: time.Hour}}
}

func TestLimitedUploadIsRefusedBeforeItIsDecoded(t *testing.T) {
	for _, gateway := range []bool{false, true} {
		running := serve(t, app.Options{Limits: hourly(ratelimit.Post, 1), Gateway: gateway})
		ada, bob := running.SignUp("ada"), running.SignUp("bob")
		first := ada.Upload(testenv.Picture(0)).Want(http.StatusOK)
		equal(t, "policy", first.Header.Get("RateLimit-Policy"), `"post";q=1;w=3600`)
		equal(t, "state", first.Header.Get("RateLimit"), `"post";r=0;t=3600`)
		if gateway {
			ada = running.Client
		}
		ada.Upload([]byte("not an image"), "login", "ada").WantProblem(429, "rate_limited")
		bob.Publish("each user has a limit of their own")
	}
}

func TestDefaultsTroubleNoNewcomer(t *testing.T) {
	running := serve(t, app.Options{Limits: ratelimit.Defaults()})
	ada := running.SignUp("ada")
	for range 100 {
		post := ada.Publish("")
		for range 3 {
			running.Get(post.Images[0].ThumbnailURL).Want(http.StatusOK)
		}
	}
}

func TestStrangersAreLimitedByAddress(t *testing.T) {
	for name, c := range map[string]struct {
		proxies       route.Networks
		first, second string
		want          int
	}{
		"other addresses":          {loopback, "192.0.2.1", "192.0.2.2", 200},
		"an untrusted proxy":       {nil, "192.0.2.1", "192.0.2.2", 429},
		"a forged earlier hop":     {loopback, "192.0.2.1", "192.0.2.2, 192.0.2.1", 429},
		"one IPv6 network":         {loopback, "2001:db8::1", "2001:db8::ffff:2", 429},
		"other IPv6 networks":      {loopback, "2001:db8::1", "2001:db8:0:1::1", 200},
		"IPv4 in an IPv6 spelling": {loopback, "192.0.2.1", "::ffff:192.0.2.1", 429},
	} {
		running := serve(t, app.Options{Limits: hourly(ratelimit.Read, 1), TrustedProxies: c.proxies})
		running.With("X-Forwarded-For", c.first).Get("/users").Want(http.StatusOK)
		equal(t, name, running.With("X-Forwarded-For", c.second).Get("/users").Status, c.want)
		running.Get("/healthz").Want(http.StatusOK)
	}
}

func TestFailedSignInsLockOutTheAddressNotTheAccount(t *testing.T) {
	running := serve(t, app.Options{Limits: hourly(ratelimit.Login, 2), TrustedProxies: loopback})
	running.SignUp("ada")
	running.SignUp("bob")
	guesser, home := running.With("X-Forwarded-For", "192.0.2.1"), running.With("X-Forwarded-For", "192.0.2.2")
	guess := func(login string) *testenv.Response {
		return guesser.Do("POST", "/login", "login", login, "password", "a guess")
	}

	answers := concurrently(4, func(i int) *testenv.Response { return guess([]string{"ada", "ADA"}[i%2]) })
	equal(t, "guesses answered", countStatus(answers, http.StatusUnauthorized), 2)
	guesser.Do("POST", "/login", "login", "ada", "password", testenv.Password).WantProblem(429, "rate_limited")
	for range 3 {
		home.SignIn("ada")
	}
	guesser.SignIn("bob")
	for _, login := range []string{"a", "b", "c", "d"} {
		guess(login)
	}
	guesser.Do("POST", "/login", "login", "bob", "password", testenv.Password).WantProblem(429, "rate_limited")
}

func TestOnlyAllowedAddressesAreServed(t *testing.T) {
	running := serve(t, app.Options{AllowedIPs: route.Networks{netip.MustParsePrefix("192.0.2.0/24")}, TrustedProxies: loopback})
	running.With("X-Forwarded-For", "192.0.2.7").Get("/users").Want(http.StatusOK)
	running.With("X-Forwarded-For", "192.0.2.7, 198.51.100.1").Get("/users").WantProblem(403, "forbidden")
	running.Get("/users").WantProblem(403, "forbidden")
	running.Get("/readyz").Want(http.StatusOK)
}
