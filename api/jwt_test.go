package api_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/platform/issuer"
	"github.com/img2web/img2web/internal/testenv"
)

// signIn is an app's own: an issuer that has one key at a time, and may be down.
type signIn struct {
	*httptest.Server
	t       *testing.T
	key     atomic.Pointer[ecdsa.PrivateKey]
	isDown  atomic.Bool
	fetches atomic.Int64
}

func newSigningKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Check(t, err)
	return key
}

func startSignIn(t *testing.T) *signIn {
	s := &signIn{t: t}
	s.key.Store(newSigningKey(t))
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.fetches.Add(1); s.isDown.Load() {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		server := oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: s.key.Load().Public(), KeyID: "k", Algorithm: oidc.ES256}}}
		server.SetIssuer(s.URL)
		server.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// claims are those of a good token, but for some changes. A nil value removes one.
func (s *signIn) claims(changes map[string]any) string {
	claims := map[string]any{"iss": s.URL, "aud": []string{"other", "photos"}, "sub": "user|17", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	text, err := json.Marshal(claims)
	testenv.Check(s.t, err)
	return string(text)
}

func (s *signIn) token(changes map[string]any) string {
	return oidctest.SignIDToken(s.key.Load(), "k", oidc.ES256, s.claims(changes))
}

func bearing(c *testenv.Client, token string) *testenv.Client {
	return c.With("Authorization", "Bearer "+token)
}

func TestATokensSubjectIsBoundToALogin(t *testing.T) {
	auth := startSignIn(t)
	s := serve(t, app.Options{Gateway: true, Issuer: issuer.New(auth.URL, "photos", time.Now), CORSOrigins: []string{"*"}})
	ada := bearing(s.Client, auth.token(nil))
	contains(t, ada.Get("/feed").WantProblem(http.StatusUnauthorized, "unauthenticated"), "POST /login")
	ada.Get("/everyone").Want(http.StatusOK)
	ada.Do("POST", "/login", "login", "ada").Want(http.StatusOK)
	equal(t, "the author", ada.With("Origin", "https://app.example.com").Publish("").Login, "ada")
	bearing(s.Client, auth.token(map[string]any{"sub": "user|18"})).Do("POST", "/login", "login", "ada").Want(http.StatusConflict)
	s.With("X-Forwarded-User", "ada").Get("/feed?login=ada").Want(http.StatusUnauthorized)
	s.Do("POST", "/users", "login", "eve", "password", testenv.Password).Want(http.StatusUnauthorized)

	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	signed := encode(`{"alg":"HS256","kid":"k"}`) + "." + encode(auth.claims(nil))
	mac := hmac.New(sha256.New, nil)
	mac.Write([]byte(signed))
	for name, token := range map[string]string{
		"expired":            auth.token(map[string]any{"exp": time.Now().Add(-time.Minute).Unix()}),
		"without an expiry":  auth.token(map[string]any{"exp": nil}),
		"not yet valid":      auth.token(map[string]any{"nbf": time.Now().Add(time.Hour).Unix()}),
		"another audience's": auth.token(map[string]any{"aud": "other"}),
		"another issuer's":   auth.token(map[string]any{"iss": auth.URL + "/other"}),
		"without a subject":  auth.token(map[string]any{"sub": nil}),
		"unsigned":           encode(`{"alg":"none"}`) + "." + encode(auth.claims(nil)) + ".",
		"wrongly signed":     oidctest.SignIDToken(newSigningKey(t), "k", oidc.ES256, auth.claims(nil)),
		"signed by HMAC":     signed + "." + encode(string(mac.Sum(nil))),
		"no token":           "hello",
	} {
		for _, request := range []string{"GET /feed", "GET /everyone", "POST /login"} {
			method, path, _ := strings.Cut(request, " ")
			equal(t, request+" with one that is "+name, bearing(s.Client, token).Do(method, path).Status, http.StatusUnauthorized)
		}
	}
}

func TestKeysRotateAndOutlastAnIssuerThatIsDown(t *testing.T) {
	auth := startSignIn(t)
	var later atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(later.Load())) }
	s := serve(t, app.Options{Gateway: true, Issuer: issuer.New(auth.URL, "photos", now)})
	status := func(token string) int { return bearing(s.Client, token).Do("POST", "/login").Status }

	first := auth.token(nil)
	auth.isDown.Store(true)
	equal(t, "before the issuer was ever up", status(first), http.StatusServiceUnavailable)
	s.Get("/everyone").Want(http.StatusOK)
	auth.isDown.Store(false)
	equal(t, "once it is up", status(first), http.StatusOK)

	auth.key.Store(newSigningKey(t))
	second := auth.token(nil)
	auth.isDown.Store(true)
	later.Add(int64(10 * time.Minute))
	for fetches := auth.fetches.Load(); auth.fetches.Load() == fetches; {
		equal(t, "a known key while it is down", status(first), http.StatusOK)
	}
	equal(t, "a known key after a renewal has failed", status(first), http.StatusOK)
	equal(t, "a new key while it is down", status(second), http.StatusServiceUnavailable)
	auth.isDown.Store(false)
	testenv.Eventually(t, "the new key to be taken", func() bool { return status(second) == http.StatusOK })

	auth.key.Store(newSigningKey(t))
	later.Add(int64(10 * time.Minute))
	testenv.Eventually(t, "a withdrawn key to be refused", func() bool { return status(second) == http.StatusUnauthorized })
}
