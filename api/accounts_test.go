package api_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/service/account"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestSigningUpAndIn(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		answers := concurrently(6, func(i int) *testenv.Response {
			return running.Do("POST", "/users", "login", []string{"Bob", "bob"}[i%2], "password", testenv.Password)
		})
		equal(t, "winners", countStatus(answers, http.StatusCreated), 1)
		equal(t, "losers", countStatus(answers, http.StatusConflict), 5)
		running.Do("POST", "/users", "login", "BOB", "password", testenv.Password).WantProblem(409, "login_taken")
		running.Do("POST", "/users", "login", "a b", "password", testenv.Password).WantProblem(400, "invalid_parameter")
		contains(t, running.Do("POST", "/users", "login", "cy", "password", "ééééééé").WantProblem(400, "invalid_parameter"), "at least 8")
		contains(t, running.Do("POST", "/users", "login", "cy", "password", strings.Repeat("x", 257)).WantProblem(400, "invalid_parameter"), "256")

		running.Do("POST", "/login", "login", "nobody", "password", testenv.Password).WantProblem(434, "unknown_login")
		running.Do("POST", "/login", "login", "bob", "password", "Correct horse").WantProblem(401, "wrong_password")
		running.Do("POST", "/login", "login", "bob").WantProblem(400, "invalid_parameter")
		phone, laptop, tablet := running.SignIn(" BOB "), running.SignIn("bob"), running.SignIn("bob")
		phone.Do("POST", "/logout").Want(http.StatusNoContent)
		phone.Get("/feed").WantProblem(401, "unauthenticated")
		tablet.Get("/feed").Want(http.StatusOK)

		laptop.Do("POST", "/password", "password", "a wrong one", "new_password", "crème brûlée").WantProblem(401, "wrong_password")
		laptop.Do("POST", "/password", "password", testenv.Password, "new_password", "short").WantProblem(400, "invalid_parameter")
		laptop.Do("POST", "/password", "password", testenv.Password, "new_password", "crème brûlée").Want(http.StatusNoContent)
		laptop.Get("/feed").Want(http.StatusOK)
		tablet.Get("/feed").WantProblem(401, "unauthenticated")
		running.Do("POST", "/login", "login", "bob", "password", testenv.Password).WantProblem(401, "wrong_password")
		running.Do("POST", "/login", "login", "bob", "password", "cre\u0300me bru\u0302le\u0301e").Want(http.StatusOK)
	})
}

func TestClosedSignup(t *testing.T) {
	for _, gateway := range []bool{false, true} {
		running := serve(t, app.Options{Signup: account.SignupClosed, Gateway: gateway})
		running.Do("POST", "/users", "login", "ada", "password", testenv.Password).WantProblem(403, "signup_closed")
		if gateway {
			running.Do("POST", "/login", "login", "ada").WantProblem(403, "signup_closed")
		}
		_, err := running.Accounts.Add(t.Context(), "ada", testenv.Password)
		testenv.Check(t, err)
		running.SignIn("ada").Get("/feed").Want(http.StatusOK)
	}
}

// hookedStore lets a test act just before a write, as a racing request would.
type hookedStore struct {
	store.Store
	before     atomic.Pointer[func()]
	extensions atomic.Int32
}

func (h *hookedStore) beforeNextWrite(act func()) { h.before.Store(&act) }

func (h *hookedStore) hook() {
	if act := h.before.Swap(nil); act != nil {
		(*act)()
	}
}

func (h *hookedStore) AddToken(ctx context.Context, token blog.Token) error {
	h.hook()
	return h.Store.AddToken(ctx, token)
}

func (h *hookedStore) ExtendToken(ctx context.Context, token blog.Token) error {
	h.hook()
	h.extensions.Add(1)
	return h.Store.ExtendToken(ctx, token)
}

func (h *hookedStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	h.hook()
	return h.Store.AddPost(ctx, post, files)
}

func (h *hookedStore) EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error {
	h.hook()
	return h.Store.EditPost(ctx, author, id, edit)
}

func (h *hookedStore) AddEdge(ctx context.Context, edge blog.Edge) error {
	h.hook()
	return h.Store.AddEdge(ctx, edge)
}

func TestTokenLastsAnIdleYearAndIsWrittenOnceAnHour(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		var ahead atomic.Int64
		hooked := &hookedStore{Store: s}
		running := serveOn(t, hooked, app.Options{Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})
		ada, leaving := running.SignUp("ada"), running.SignIn("ada")
		for _, step := range []struct {
			idle       time.Duration
			extensions int32
		}{{50 * time.Minute, 0}, {20 * time.Minute, 1}, {50 * time.Minute, 1}, {365 * 24 * time.Hour, 2}} {
			ahead.Add(int64(step.idle))
			equal(t, "accepted", countStatus(concurrently(8, func(int) *testenv.Response { return ada.Get("/feed") }), 200), 8)
			equal(t, "writes", hooked.extensions.Load(), step.extensions)
		}
		token := strings.TrimPrefix(leaving.Header.Get("Authorization"), "Bearer ")
		hooked.beforeNextWrite(func() { testenv.Check(t, running.Accounts.SignOut(t.Context(), token)) })
		leaving.Get("/feed").Want(http.StatusOK)
		leaving.Get("/feed").WantProblem(401, "unauthenticated")

		ahead.Add(int64(365 * 24 * time.Hour))
		ada.Get("/feed").Want(http.StatusOK)
		ahead.Add(int64(366 * 24 * time.Hour))
		ada.Get("/feed").WantProblem(401, "unauthenticated")
	})
}

func TestSignInThatRacesAPasswordChangeDoesNotSurviveIt(t *testing.T) {
	hooked := &hookedStore{Store: testenv.OpenSQLite(t, t.TempDir())}
	running := serveOn(t, hooked, app.Options{})
	ada := running.SignUp("ada")
	hooked.beforeNextWrite(func() { ada.Do("POST", "/password", "password", testenv.Password, "new_password", "a better one") })
	running.SignIn("ada").Get("/feed").WantProblem(401, "unauthenticated")
}

func TestTextComesBackAsSentAndLimitsCountCharacters(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		const text = " 東京 \"مرحبا\" 'a' \\ <b>&amp;\r\n👩‍👧\te\u0301; DROP -- \u2028 "
		ada := running.SignUp("ada")
		post := ada.Upload(testenv.Picture(0), "caption", text, "alt", text).Post()
		ada.Do("PATCH", "/users/ada", "display_name", text, "bio", text).Want(http.StatusOK)
		ada.Do("PATCH", "/users/ada").Want(http.StatusOK)
		var profile struct {
			Name string `json:"display_name"`
			Bio  string
		}
		running.Get("/users/ada").Decode(&profile)
		stored := running.Get(post.Path()).Post()
		for _, got := range []string{stored.Caption, stored.Images[0].Alt, profile.Bio} {
			equal(t, "text", got, text)
		}
		equal(t, "a name is one line", profile.Name, "東京 \"مرحبا\" 'a' \\ <b>&amp;  👩‍👧 e\u0301; DROP --")
		for _, field := range []struct {
			path, name string
			limit      int
		}{{post.Path(), "caption", 2200}, {post.Path(), "alt", 2200}, {"/users/ada", "display_name", 64}, {"/users/ada", "bio", 500}} {
			ada.Do("PATCH", field.path, field.name, strings.Repeat("🎈", field.limit)).Want(http.StatusOK)
			contains(t, ada.Do("PATCH", field.path, field.name, strings.Repeat("x", field.limit+1)).WantProblem(400, "invalid_parameter"), field.name)
		}
		edited := ada.Do("PATCH", post.Path(), "caption", "").Post()
		equal(t, "caption", edited.Caption, "")
		equal(t, "alt", running.Get("/users/ada/posts").Posts()[0].Images[0].Alt, strings.Repeat("🎈", 2200))
	})
}

func TestSuspensionEndsTokensAndHidesPostsUntilUndone(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada, bob := running.SignUp("ada"), running.SignUp("bob")
		bob.Subscribe("ada", "bob")
		bob.Publish("his")
		post := ada.Publish("hers")
		for _, suspended := range []bool{false, true, false} {
			testenv.Check(t, running.Accounts.SetSuspended(t.Context(), blog.Operator, "ada", suspended))
			feed, list, status := "hers his", "hers", http.StatusOK
			if suspended {
				feed, list, status = "his", "", http.StatusNotFound
				running.Do("POST", "/login", "login", "ada", "password", testenv.Password).WantProblem(403, "suspended")
			}
			equal(t, "feed", bob.Get("/feed").Captions(), feed)
			equal(t, "list", running.Get("/users/ada/posts").Captions(), list)
			running.Get(post.Path()).Want(status)
			running.Get(post.Images[0].URL).Want(status)
		}
		ada.Get("/feed").WantProblem(401, "unauthenticated")
		running.SignIn("ada").Publish("back")
	})
}
