package mastodon_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

func TestPagesOfAnyOriginMayCallWithATokenAndNotWithACookie(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	elsewhere := func(c *testenv.Client) *testenv.Client {
		return c.With("Origin", "https://app.example").With("Sec-Fetch-Site", "cross-site")
	}
	asking := elsewhere(s.Client).With("Access-Control-Request-Method", "PATCH").With("Access-Control-Request-Headers", "authorization,content-type,idempotency-key")
	for _, answer := range []*testenv.Response{
		asking.Do("OPTIONS", v1+"/accounts/update_credentials").Want(http.StatusNoContent),
		elsewhere(ada.Client).Do("PATCH", v1+"/accounts/update_credentials", "note", "hi").Want(http.StatusOK),
		elsewhere(s.Client).Get(v1 + "/timelines/home").Want(http.StatusUnauthorized),
		elsewhere(s.Client).Get("/.well-known/webfinger").Want(http.StatusNotFound),
		elsewhere(s.Client).Get("/nodeinfo/2.0").Want(http.StatusOK),
		elsewhere(s.Client).Do("POST", "/oauth/token").Want(http.StatusUnauthorized),
		elsewhere(s.Client).Do("POST", "/oauth/revoke").Want(http.StatusOK),
	} {
		wantEqual(t, "the origins", answer.Header.Get("Access-Control-Allow-Origin")+answer.Header.Get("Access-Control-Allow-Credentials"), "*")
	}
	if exposed := elsewhere(ada.Client).Get(v1 + "/timelines/home").Header.Get("Access-Control-Expose-Headers"); !strings.Contains(exposed, "Link") {
		t.Errorf("a page may read only %q", exposed)
	}
	wantEqual(t, "the origins of the site's own API", elsewhere(ada.Client).Get("/feed").Header.Get("Access-Control-Allow-Origin"), "")
	browser := s.With("Cookie", route.SessionCookie+"="+strings.TrimPrefix(ada.own.Header.Get("Authorization"), "Bearer "))
	browser.Get(v1 + "/timelines/home").Want(http.StatusUnauthorized)
}

func TestWhatTheSiteLacksIsEmptyOrRefusedInWords(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	for path := range strings.FieldsSeq(`v1/custom_emojis v1/filters v2/filters v1/announcements v1/lists v1/followed_tags v1/instance/peers
		v1/bookmarks v1/conversations v1/scheduled_statuses v1/trends/tags v1/trends/statuses v1/trends/links v2/suggestions v1/timelines/public?remote=1
		v1/accounts/familiar_followers v1/accounts/ID/featured_tags v1/accounts/ID/statuses?pinned=true`) {
		wantEqual(t, path, string(ada.Get("/api/"+strings.Replace(path, "ID", ada.id, 1)).Want(http.StatusOK).Body), "[]\n")
	}
	wantEqual(t, "no markers", string(ada.Get(v1+"/markers?timeline[]=home&timeline[]=notifications").Body), "{}\n")
	for _, absent := range []*testenv.Response{ada.Get(v1 + "/streaming"), ada.Do("DELETE", v1+"/timelines/home")} {
		wantError(t, absent, http.StatusNotFound, "does not have")
	}
	for says, refused := range map[string]*testenv.Response{
		"no polls":        ada.post("/polls/1/votes"),
		"no time limit":   ada.post("/accounts/"+s.phone("bob").id+"/mute", "duration", "3600"),
		"no header":       ada.SendFile("PATCH", v1+"/accounts/update_credentials", "header", testenv.Picture(0)),
		"no extra fields": ada.Do("PATCH", v1+"/accounts/update_credentials", "fields_attributes[0][name]", "Blog"),
	} {
		wantError(t, refused, http.StatusUnprocessableEntity, says)
	}
	ada.Do("PATCH", v1+"/accounts/update_credentials", "fields_attributes[0][name]", "", "source[privacy]", "public", "bot", "0").Want(http.StatusOK)
}

func TestTurningItOffEndsItsRoutesAndItsTokens(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, off := s.phone("ada"), apptest.Serve(t, apptest.Alone(s.Store), app.Options{NoApps: true})
	ada.At(off.URL).Get("/feed").Want(http.StatusUnauthorized)
	for _, path := range []string{v1 + "/instance", "/.well-known/nodeinfo", "/oauth/authorize?client_id=" + s.app.ID} {
		ada.own.At(off.URL).Get(path).Want(http.StatusNotFound)
	}
	wantEqual(t, "apps in the settings", strings.Contains(string(ada.own.At(off.URL).Get("/app/settings").Want(http.StatusOK).Body), `id="apps"`), false)
}

func TestBehindAGatewayOnlyConsentTakesItsWord(t *testing.T) {
	s := newSite(t, app.Options{Gateway: true})
	ada := s.phone("ada")
	ada.own.Get(v1 + "/timelines/home").Want(http.StatusUnauthorized)
	ada.Header.Del(route.GatewayHeader)
	wantEqual(t, "the author", ada.publish("").Account.Acct, "ada")
}
