package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/service/account"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAFamilyIsInvitedAndGetsBackIn(t *testing.T) {
	running := serve(t, app.Options{Signup: account.SignupClosed, MembersOnly: true, Limits: ratelimit.Rules{ratelimit.Login: {Limit: 2, Window: time.Hour}}})
	boss := running.Admin("boss")
	var invite, reset struct{ ID, Code, URL string }
	boss.Send("POST", "/invites", "application/json", []byte(`{"uses": 2}`)).Want(http.StatusCreated).Decode(&invite)
	equal(t, "the link", invite.URL, running.URL+"/app/sign-up?invite="+invite.Code)
	running.Do("POST", "/users", "login", "ada", "password", testenv.Password, "invite", invite.Code).Want(http.StatusCreated)
	listed := string(boss.Get("/invites").Body)
	if !strings.Contains(listed, `"uses":2,"used":1`) || strings.Contains(listed, invite.Code) {
		t.Errorf("the list is %s", listed)
	}
	boss.Do("DELETE", "/invites/"+invite.ID).Want(http.StatusNoContent)
	running.Do("POST", "/users", "login", "bob", "password", testenv.Password, "invite", invite.Code).WantProblem(403, "signup_closed")

	lockOut := func() {
		for range 2 {
			running.Do("POST", "/login", "login", "ada", "password", "a wrong one").WantProblem(401, "wrong_password")
		}
		contains(t, running.Do("POST", "/login", "login", "ada", "password", testenv.Password).WantProblem(429, "rate_limited"), "in 60 minutes")
	}
	lockOut()
	boss.Do("POST", "/users/ada/reset").Want(http.StatusCreated).Decode(&reset)
	running.Do("POST", "/reset", "code", reset.Code, "new_password", testenv.Password).Want(http.StatusOK)
	running.SignIn("ada")
	lockOut()
	testenv.Check(t, running.Accounts.SetPassword(t.Context(), "ada", testenv.Password))
	running.SignIn("ada")
}

func TestReportsWaitForAnAdmin(t *testing.T) {
	running := serve(t, app.Options{})
	boss, ada, bob := running.Admin("boss"), running.Member("ada"), running.Member("bob")
	post := bob.Publish("")
	var first, second struct{ ID string }
	ada.Do("POST", "/reports", "username", "Bob", "post", post.ID, "reason", "<spam>").Want(http.StatusCreated).Decode(&first)
	bob.Do("POST", "/reports", "username", "ada").Want(http.StatusCreated).Decode(&second)
	bob.Do("POST", "/reports", "username", "ada", "post", post.ID).WantProblem(404, "not_found")
	bob.Do("POST", "/reports", "username", "ada", "reason", strings.Repeat("x", 1001)).WantProblem(400, "invalid_parameter")

	var listed []struct{ ID, Login, Username, Post, Reason string }
	page := boss.Get("/reports?limit=1")
	page.Decode(&listed)
	equal(t, "the oldest", fmt.Sprint(listed), fmt.Sprintf("[{%s ada bob %s <spam>}]", first.ID, post.ID))
	contains(t, string(boss.Get(page.Link("next")).Body), second.ID)
	boss.Do("DELETE", "/reports/"+first.ID).Want(http.StatusNoContent)
	equal(t, "who still reports", boss.Get("/reports").Logins(), "bob")
}

func TestAProfileSaysHowTheCallerStands(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob := running.Member("ada"), running.Member("bob")
	ada.Send("PATCH", "/users/ada", "application/json", []byte(`{"private": true}`)).Want(http.StatusOK)
	contains(t, ada.Do("PATCH", "/users/ada", "private", "maybe").WantProblem(400, "invalid_parameter"), "true or false")
	ada.Subscribe("bob")
	bob.Do("POST", "/subscribe", "username", "ada").Want(http.StatusAccepted)
	bob.Do("PUT", "/mutes/ada").Want(http.StatusNoContent)
	contains(t, string(bob.Get("/users/ada").Body), `{"subscribed":false,"requested":true,"follows_you":true,"blocked":false,"muted":true}`)
	contains(t, string(running.Get("/users/ada").Body), `"private":true`)
	equal(t, "who waits", ada.Get("/requests").Logins(), "bob")
	equal(t, "whom he mutes", bob.Get("/mutes").Logins(), "ada")
}

func TestSignedAddressesNeedNoCaller(t *testing.T) {
	running := serve(t, app.Options{MembersOnly: true})
	ada := running.Member("ada")
	ada.Subscribe("ada")
	made := ada.Upload(testenv.Picture(0), "images", "signed").Post()
	for _, post := range []testenv.Post{
		made, ada.Get(made.Path() + "?images=signed").Post(), ada.Get("/feed?images=signed").Posts()[0], ada.Get("/users/ada/posts?images=SIGNED").Posts()[0],
	} {
		running.Get(post.Images[0].ThumbnailURL).Want(http.StatusOK)
		contains(t, running.Get(post.Images[0].URL).Want(http.StatusOK).Header.Get("Cache-Control"), "private")
	}
	running.Get(made.Images[0].URL + "x").Want(http.StatusNotFound)
	running.Get(made.Path() + "?signature=x").Want(http.StatusUnauthorized)
	ada.Do("DELETE", made.Path()).Want(http.StatusNoContent)
	running.Get(made.Images[0].URL).Want(http.StatusNotFound)
}

func TestWithGatewayIDsOnlyTheHeaderNamesACaller(t *testing.T) {
	running := serve(t, app.Options{Gateway: true, GatewayIDHeader: "X-Auth-Id"})
	ada, bob := running.With("X-Auth-Id", "ada@example.com"), running.With("X-Auth-Id", "auth0|17")
	ada.Get("/feed").WantProblem(401, "unauthenticated")
	running.Do("POST", "/login", "login", "ada").WantProblem(401, "unauthenticated")
	contains(t, string(ada.Do("POST", "/login", "login", "Ada").Want(http.StatusOK).Body), `"ada"`)
	bob.Do("POST", "/login", "login", "ada").WantProblem(409, "login_taken")
	contains(t, string(bob.Do("POST", "/login").Want(http.StatusOK).Body), `"user-`)

	equal(t, "the author", ada.With("X-Forwarded-User", "nobody").Publish("").Login, "ada")
	bob.Get("/feed?login=ada").WantProblem(403, "forbidden")
	running.Get("/feed?login=ada").WantProblem(401, "unauthenticated")
	running.With("X-Forwarded-User", "ada").Get("/feed").WantProblem(401, "unauthenticated")
}
