package mastodon_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/testenv"
)

// The example in RFC 7636.
const verifier, challenge = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk", "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"

func TestACodeWorksOnceAndOnlyForTheAppThatAsked(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, other := s.Member("ada"), s.RegisterApp("Other")
	code := ada.Allow(s.app, "read", "code_challenge", challenge, "code_challenge_method", "S256")
	s.With("Authorization", "Bearer "+code).Get(v1 + "/timelines/home").Want(http.StatusUnauthorized)
	wantError(t, s.Trade(testenv.App{ID: s.app.ID, Secret: other.Secret}, code, "code_verifier", verifier), http.StatusUnauthorized, "invalid_client")
	for _, refused := range []*testenv.Response{
		s.Trade(other, code, "code_verifier", verifier),
		s.Trade(s.app, code),
		s.Trade(s.app, code, "code_verifier", challenge),
		s.Trade(s.app, code, "code_verifier", verifier, "redirect_uri", "other://"),
		s.Trade(s.app, ada.Allow(s.app, "read"), "code_verifier", verifier),
	} {
		wantError(t, refused, http.StatusBadRequest, "invalid_grant")
	}
	traded := 0
	for _, err := range testenv.Concurrently(4, func(int) error {
		if s.Trade(s.app, " "+code+"\n", "code_verifier", verifier).Status != http.StatusOK {
			return oauth.InvalidGrant
		}
		return nil
	}) {
		if err == nil {
			traded++
		}
	}
	wantEqual(t, "the tokens for one code", traded, 1)

	late := ada.Allow(s.app, "read")
	s.wait(blog.CodeLifetime)
	wantError(t, s.Trade(s.app, late), http.StatusBadRequest, "invalid_grant")
}

func TestTheAnswerIsAddedToTheRedirectAsItWasRegistered(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.Member("ada")
	for redirect, start := range map[string]string{
		"icecubesapp://":                         "icecubesapp://?",
		"com.tapbots.Ivory.10217:/request_token": "com.tapbots.Ivory.10217:/request_token?",
		"https://app.example/back?to=%2Fhome":    "https://app.example/back?to=%2Fhome&",
	} {
		var registered testenv.App
		s.Do("POST", v1+"/apps", "client_name", "<App>", "redirect_uris", "first://\r\n"+redirect).Want(http.StatusOK).Decode(&registered)
		asked := "/oauth/authorize?" + url.Values{"client_id": {registered.ID}, "redirect_uri": {redirect}, "state": {"a b&c"}}.Encode()
		page := ada.Get(asked).Want(http.StatusOK)
		scheme, _, _ := strings.Cut(strings.ToLower(redirect), ":")
		if policy := page.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "form-action 'self' "+scheme+":;") || strings.Contains(string(page.Body), "<App>") {
			t.Errorf("%s: the page has the policy %q, or the app's name as markup", redirect, policy)
		}
		wantEqual(t, "a denial", ada.Do("POST", asked, "decision", "deny").Header.Get("Location"), start+"error=access_denied&state=a+b%26c")
		if location := ada.Do("POST", asked, "decision", "allow").Header.Get("Location"); !strings.HasPrefix(location, start+"code=") {
			t.Errorf("%s: consent leads to %q", redirect, location)
		}
	}
}

func TestRequestsThatStrayFromTheRegistrationAreRefused(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.Member("ada")
	for _, query := range []string{
		"&redirect_uri=testapp://x", "&scope=admin:read", "&scope=everything", "&response_type=token", "x",
		"&code_challenge=" + challenge, "&code_challenge=short&code_challenge_method=S256",
	} {
		ada.Get("/oauth/authorize?client_id=" + s.app.ID + query).Want(http.StatusBadRequest)
		ada.Do("POST", "/oauth/authorize?client_id="+s.app.ID+query, "decision", "allow").Want(http.StatusBadRequest)
	}
	for _, redirect := range []string{"", "javascript:alert(1)", "JavaScript:x", "/relative", "https://app.example/#part"} {
		wantError(t, s.Do("POST", v1+"/apps", "client_name", "App", "redirect_uris", redirect), http.StatusUnprocessableEntity, "edirect")
	}
	basic := s.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(s.app.ID+":"+s.app.Secret)))
	wantError(t, basic.Do("POST", "/oauth/token", "grant_type", "password", "username", "ada", "password", testenv.Password), http.StatusBadRequest, "unsupported_grant_type")

	alone := s.With("Authorization", "Bearer "+basic.Do("POST", "/oauth/token", "grant_type", "client_credentials").AppToken())
	wantEqual(t, "the app of its own token", one(alone.Get(v1+"/apps/verify_credentials")).Name, "Test app")
	alone.Get(v1 + "/timelines/public").Want(http.StatusOK)
	alone.Get(v1 + "/timelines/home").Want(http.StatusUnauthorized)
}

func TestWhatEndsAnAppsToken(t *testing.T) {
	s := newSite(t, app.Options{})
	boss := s.Admin("boss")
	for login, end := range map[string]func(p *phone){
		"revoked": func(p *phone) {
			s.Do("POST", "/oauth/revoke", "token", strings.TrimPrefix(p.Header.Get("Authorization"), "Bearer ")).Want(http.StatusOK)
		},
		"disconnected": func(p *phone) {
			id := regexp.MustCompile(`name="app" value="(\w+)"`).FindSubmatch(p.own.Get("/app/settings").Body)[1]
			boss.Do("POST", "/app/settings/disconnect", "app", string(id)).Want(http.StatusSeeOther)
			p.Get("/feed").Want(http.StatusOK)
			p.own.Do("POST", "/app/settings/disconnect", "app", string(id)).Want(http.StatusSeeOther)
		},
		"password": func(p *phone) {
			p.own.Do("POST", "/password", "password", testenv.Password, "new_password", "another horse").Want(http.StatusNoContent)
		},
		"suspended": func(*phone) {
			boss.Do("PUT", "/users/suspended/suspension").Want(http.StatusNoContent)
			boss.Do("DELETE", "/users/suspended/suspension").Want(http.StatusNoContent)
		},
		"deleted": func(*phone) { boss.Do("DELETE", "/users/deleted").Want(http.StatusNoContent) },
	} {
		p := s.phone(login)
		end(p)
		for _, path := range []string{v1 + "/timelines/home", v1 + "/timelines/public", "/feed"} {
			wantEqual(t, login+": "+path, p.Get(path).Status, http.StatusUnauthorized)
		}
	}
}

func TestOnlyUnusedRegistrationsExpire(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, unused := s.phone("ada"), s.RegisterApp("Unused")
	s.wait(max(oauth.UnusedLifetime, blog.TokenLifetime))
	ada.Get(v1 + "/timelines/home").Want(http.StatusOK)
	s.Trade(s.app, s.SignIn("ada").Allow(s.app, "read")).Want(http.StatusOK)
	wantError(t, s.Trade(unused, "any"), http.StatusUnauthorized, "invalid_client")
}

func TestRegisteringIsLimitedAndSaysUntilWhen(t *testing.T) {
	s := newSite(t, app.Options{Limits: ratelimit.Rules{ratelimit.Signup: {Limit: 2, Window: time.Hour}}})
	s.RegisterApp("Second")
	refused := s.Do("POST", v1+"/apps", "client_name", "Third", "redirect_uris", "third://")
	wantError(t, refused, http.StatusTooManyRequests, "try again")
	wantEqual(t, "the limit", refused.Header.Get("X-RateLimit-Limit")+" "+refused.Header.Get("X-RateLimit-Remaining"), "2 0")
	if reset, err := time.Parse(time.RFC3339, refused.Header.Get("X-RateLimit-Reset")); err != nil || time.Until(reset) < 30*time.Minute {
		t.Errorf("the limit ends at %v: %v", reset, err)
	}
}
