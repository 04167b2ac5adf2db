package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestFeedPages(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada, bob, cy := running.SignUp("ada"), running.SignUp("bob"), running.SignUp("cy")
		equal(t, "an empty feed", string(ada.Get("/feed").Want(http.StatusOK).Body), "[]\n")
		ada.Publish("her own")
		var posts []testenv.Post
		for i := range 12 {
			posts = append(posts, []*testenv.Client{bob, cy}[i%2].Publish(fmt.Sprint(i)))
		}
		ada.Subscribe("bob", "CY", "cy")
		for query, want := range map[string]string{
			"":                                "11 10 9 8 7 6 5 4 3 2",
			"page_number=&limit=":             "11 10 9 8 7 6 5 4 3 2",
			"page_number=1":                   "1 0",
			"page_number=2":                   "",
			"page_number=+1+&limit=3":         "8 7 6",
			"limit=2&before=" + posts[5].ID:   "4 3",
			"limit=2&after=" + posts[5].ID:    "7 6",
			"after=" + posts[11].ID:           "",
			"images=Links&limit=1&unknown=ok": "11",
		} {
			equal(t, query, ada.Get("/feed?"+query).Captions(), want)
		}
		equal(t, "a JSON body", ada.Send("GET", "/feed", "application/json", []byte(`{"limit": 1, "page_number": 3}`)).Captions(), "8")
		equal(t, "one author", running.Get("/users/BOB/posts?limit=2&page_number=1").Captions(), "6 4")

		middle := ada.Get("/feed?images=links&limit=4&page_number=1")
		equal(t, "inline images", strings.Contains(string(middle.Body), "image_binary_format"), false)
		equal(t, "next", middle.Link("next"), "/feed?before="+posts[4].ID+"&images=links&limit=4")
		equal(t, "newer", ada.Get(middle.Link("prev")).Captions(), "11 10 9 8")
		last := ada.Get(middle.Link("next"))
		equal(t, "older", last.Captions(), "3 2 1 0")
		equal(t, "next at the end", last.Link("next"), "")

		bob.Do("DELETE", posts[4].Path()).Want(http.StatusNoContent)
		equal(t, "a deleted cursor", ada.Get(middle.Link("next")).Captions(), "3 2 1 0")
		ada.Do("POST", "/unsubscribe", "username", "bob").Want(http.StatusOK)
		ada.Subscribe("ada")
		equal(t, "the whole history changes", ada.Get("/feed").Captions(), "11 9 7 5 3 1 her own")
	})
}

func TestBadPagingIsExplained(t *testing.T) {
	ada := serve(t, app.Options{}).SignUp("ada")
	id := blog.NewPostID(time.Now()).String()
	for query, cause := range map[string]string{
		"limit=0": "1 to 100", "limit=101": "1 to 100", "limit=ten": "limit", "page_number=-1": "page_number", "page_number=1.5": "whole",
		"page_number=10001": "before", "page_number=1001&limit=100": "before", "page_number=99999999999999999999": "before",
		"before=7": "id", "after=" + id + "&before=" + id: "only one", "page_number=0&after=" + id: "only one", "images=yes": "links",
	} {
		contains(t, ada.Get("/feed?"+query).WantProblem(400, "invalid_parameter"), cause)
	}
	ada.Get("/feed?page_number=10000").Want(http.StatusOK)
}

func TestRoutingErrorsAreProblems(t *testing.T) {
	running := serve(t, app.Options{})
	for _, path := range []string{"/nowhere", "/users/nobody", "/users/../posts", "/users/a%20b/followers", "/posts/ada/7"} {
		running.Get(path).WantProblem(404, "not_found")
	}
	answer := running.Do("PUT", "/users")
	answer.WantProblem(405, "method_not_allowed")
	equal(t, "Allow", answer.Header.Get("Allow"), "GET, HEAD, POST")
	running.Do("HEAD", "/users").Want(http.StatusOK)
}

func TestListsOfUsersPageAndSkipTheDeleted(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada := running.SignUp("ada")
		for _, login := range []string{"яна", "dee", "cy", "bob"} {
			running.SignUp(login).Subscribe("ada")
			ada.Subscribe(login)
		}
		// As if its deletion had been interrupted, with its subscriptions still there.
		cy, err := running.Store.User(t.Context(), "cy")
		testenv.Check(t, err)
		_, err = running.Store.ReplaceUser(t.Context(), blog.User{Login: "cy", Standing: blog.Deleting}, cy.Revision)
		testenv.Check(t, err)
		testenv.Check(t, running.Notices.Publish(t.Context(), blog.Change{Kind: blog.UserChanged, Login: "cy"}))

		for path, want := range map[string]string{"/users": "ada bob dee яна", "/users/ada/followers": "bob dee яна", "/users/ada/subscriptions": "bob dee яна"} {
			whole := running.Get(path).Logins()
			var pages []string
			for next := path + "?limit=1"; next != ""; {
				page := running.Get(next)
				pages, next = append(pages, page.Logins()), page.Link("next")
			}
			equal(t, path+" in pages", strings.Join(pages, " "), whole)
			if path == "/users" {
				whole = strings.Join(slices.Sorted(slices.Values(pages)), " ")
			}
			equal(t, path, whole, want)
		}
	})
}

// crowdedStore saves making 10,000 subscriptions.
type crowdedStore struct{ store.Store }

func (c crowdedStore) CountLogins(ctx context.Context, list blog.List) (int, error) {
	count, err := c.Store.CountLogins(ctx, list)
	return count + relation.Limit - 1, err
}

func TestSubscriptionLimit(t *testing.T) {
	running := serveOn(t, crowdedStore{testenv.OpenSQLite(t, t.TempDir())}, app.Options{})
	ada := running.SignUp("ada")
	running.SignUp("bob")
	ada.Subscribe("bob", "bob")
	contains(t, ada.Do("POST", "/subscribe", "username", "ada").WantProblem(409, "subscription_limit"), "end one of them")
}

// losingStore cannot read one post's bytes.
type losingStore struct {
	store.Store
	lost *string
}

func (l losingStore) File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error) {
	if post.ID.String() == *l.lost {
		return nil, blog.Outage("the database", errors.New("no replica answers"))
	}
	return l.Store.File(ctx, post, file, part)
}

func TestFailureIsA503OrAnAbortButNeverAShortFeed(t *testing.T) {
	var lost string
	ada := serveOn(t, losingStore{testenv.OpenSQLite(t, t.TempDir()), &lost}, app.Options{}).SignUp("ada")
	ada.Subscribe("ada")
	lost = ada.Publish("older").ID
	ada.Upload(testenv.Noise(0, 100, 100)).Want(http.StatusOK)
	ada.Get("/feed?limit=1&page_number=1").WantProblem(503, "unavailable")
	if answer := ada.Get("/feed"); answer.Err == nil {
		t.Errorf("got a whole answer with status %d", answer.Status)
	}
}
