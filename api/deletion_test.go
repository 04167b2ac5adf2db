package api_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// wantGone checks a post's URLs, and then its rows.
func wantGone(t *testing.T, running *apptest.Site, post testenv.Post) {
	t.Helper()
	for _, path := range []string{post.Path(), post.Images[0].URL, post.Images[0].ThumbnailURL} {
		running.Get(path).WantProblem(404, "not_found")
	}
	id, err := blog.ParsePostID(post.ID)
	testenv.Check(t, err)
	row, _, err := running.Store.Post(t.Context(), blog.Login(post.Login), id)
	testenv.Check(t, err)
	data, err := running.Store.File(t.Context(), blog.PostRef{Author: blog.Login(post.Login), ID: id}, blog.FileID{Rendition: blog.Full}, blog.Range{Length: 1})
	hasBytes := len(data) > 0
	if row.Caption != "" || row.Images != nil || hasBytes || err != nil {
		t.Errorf("left behind: %+v, bytes %v, %v", row, hasBytes, err)
	}
}

func wantNoSubscriptions(t *testing.T, s store.Store, logins ...blog.Login) {
	t.Helper()
	for _, login := range logins {
		for _, list := range []blog.List{blog.Subscription.From(login), blog.Subscription.To(login)} {
			if left, err := s.Logins(t.Context(), list, "", 9); len(left) > 0 || err != nil {
				t.Errorf("%s is still linked with %v (%v)", login, left, err)
			}
		}
	}
}

func TestDeletingAPostThenItsAccount(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada, bob := running.SignUp("ada"), running.SignUp("bob")
		ada.Subscribe("bob")
		bob.Subscribe("ada")
		ada.Do("PATCH", "/users/ada", "display_name", "Ada", "bio", "private").Want(http.StatusOK)
		first, second := ada.Publish("first"), ada.Publish("second")
		equal(t, "feed", bob.Get("/feed").Captions(), "second first")

		for range 2 {
			ada.Do("DELETE", second.Path()).Want(http.StatusNoContent)
		}
		wantGone(t, running, second)
		ada.Do("PATCH", second.Path(), "caption", "back").WantProblem(404, "not_found")
		equal(t, "feed", bob.Get("/feed").Captions(), "first")
		equal(t, "list", running.Get("/users/ada/posts").Captions(), "first")

		ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)
		wantGone(t, running, first)
		wantNoSubscriptions(t, running.Store, "ada", "bob")
		for _, path := range []string{"/users/ada", "/users/ada/posts", "/users/ada/followers"} {
			running.Get(path).WantProblem(404, "not_found")
		}
		equal(t, "feed", bob.Get("/feed").Captions(), "")
		equal(t, "users", running.Get("/users").Logins(), "bob")
		ada.Get("/feed").WantProblem(401, "unauthenticated")
		running.Do("POST", "/users", "login", "ada", "password", testenv.Password).WantProblem(409, "login_taken")
		row, err := running.Store.User(t.Context(), "ada")
		testenv.Check(t, err)
		equal(t, "her row", row, blog.User{Login: "ada", Standing: blog.Deleted, Revision: row.Revision})
	})
}

func TestWritesThatRaceADeletionBringNothingBack(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		hooked := &hookedStore{Store: s}
		running := serveOn(t, hooked, app.Options{})
		leavesMidway := func(login string) *testenv.Client {
			user := running.SignUp(login)
			hooked.beforeNextWrite(func() { equal(t, "deletion", user.Do("DELETE", "/users/"+login).Status, http.StatusNoContent) })
			return user
		}
		ada := running.SignUp("ada")
		post := ada.Publish("secret")
		hooked.beforeNextWrite(func() { ada.Do("DELETE", post.Path()) })
		ada.Do("PATCH", post.Path(), "caption", "edited", "alt", "edited")
		wantGone(t, running, post)

		wantGone(t, running, leavesMidway("uploader").Publish("late"))
		leavesMidway("reader").Do("POST", "/subscribe", "username", "ada").Want(434)
		leavesMidway("author")
		ada.Do("POST", "/subscribe", "username", "author").Want(434)
		wantNoSubscriptions(t, s, "ada", "reader", "author")
	})
}

// interruptedStore dies before it purges.
type interruptedStore struct{ store.Store }

func (interruptedStore) PurgeUser(context.Context, blog.Login) error {
	return blog.Outage("the database", errors.New("power cut"))
}

func TestInterruptedDeletionHidesAllAndIsFinishedLater(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		running := serveOn(t, interruptedStore{s}, app.Options{})
		ada, bob := running.SignUp("ada"), running.SignUp("bob")
		bob.Subscribe("ada")
		post := ada.Publish("secret")
		ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)
		equal(t, "feed", bob.Get("/feed").Captions(), "")

		testenv.Check(t, apptest.Services(t, s, app.Options{}).Work.Drain(t.Context()))
		wantGone(t, running, post)
		wantNoSubscriptions(t, s, "bob")
	})
}
