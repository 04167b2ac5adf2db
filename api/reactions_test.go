package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/testenv"
)

// fields reads an object, or a list of them, as some of their fields. A list's items are parted by "; ".
func fields(answer *testenv.Response, names ...string) string {
	var body any
	answer.Want(http.StatusOK).Decode(&body)
	items, isList := body.([]any)
	if !isList {
		items = []any{body}
	}
	var lines []string
	for _, item := range items {
		var values []string
		for _, name := range names {
			values = append(values, fmt.Sprint(item.(map[string]any)[name]))
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return strings.Join(lines, "; ")
}

func TestExpandAddsOnlyWhatItNames(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob := running.Member("ada"), running.Member("bob")
	ada.Do("PATCH", "/users/ada", "display_name", `Ada "L"`).Want(http.StatusOK)
	post := ada.Publish("#sea")
	bob.Subscribe("ada")
	bob.Like(post)
	bob.Like(post)
	ada.Comment(post, "one")
	ada.Comment(post, "two")

	const author = `map[avatar_url: display_name:Ada "L" login:ada]`
	for _, path := range []string{post.Path() + "?", "/feed?", "/feed?images=signed&", "/users/ada/posts?", "/users/ada/posts?q=sea&", "/everyone?", "/tags/sea?"} {
		for query, want := range map[string]string{
			"expand=":                        "<nil> <nil> <nil> <nil>",
			"expand=author":                  author + " <nil> <nil> <nil>",
			"expand=reactions":               "<nil> 1 2 true",
			"expand=author,reactions":        author + " 1 2 true",
			"expand=+Reactions,+AUTHOR,":     author + " 1 2 true",
			"expand=author&expand=reactions": author + " 1 2 true",
		} {
			equal(t, path+query, fields(bob.Get(path+query), "author", "likes", "comments", "liked"), want)
		}
		contains(t, bob.Get(path+"expand=likes").WantProblem(400, "invalid_parameter"), `not "likes"`)
	}
	equal(t, "for a stranger", fields(running.Get(post.Path()+"?expand=reactions"), "likes", "liked"), "1 false")
	contains(t, bob.Get("/everyone?expand=author&expand=reactions").Link("prev"), "expand=author%2Creactions")
	for _, path := range []string{"/users/bob/subscriptions", post.Path() + "/comments"} {
		equal(t, path, fields(bob.Get(path+"?limit=1"), "login", "display_name"), "ada <nil>")
		equal(t, path, fields(bob.Get(path+"?limit=1&expand=author"), "login", "display_name"), `ada Ada "L"`)
	}
}

func TestCommentsArePagedRetriedAndReported(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob, boss := running.Member("ada"), running.Member("bob"), running.Admin("boss")
	post := ada.Publish("")
	comments := post.Path() + "/comments"
	for _, text := range []string{"", " \n\u200b", strings.Repeat("é", 2201)} {
		contains(t, bob.Do("POST", comments, "text", text).WantProblem(400, "invalid_parameter"), "2200")
	}
	retrying := bob.With("Idempotency-Key", "k")
	first := retrying.Comment(post, "<b>one</b>")
	equal(t, "a retry's id", retrying.Comment(post, "<b>one</b>"), first)
	retrying.Do("POST", comments, "text", "other").WantProblem(409, "idempotency_conflict")
	bob.Comment(post, "two")
	page := running.Get(comments + "?limit=1")
	equal(t, "the first page", fields(page, "text"), "<b>one</b>")
	equal(t, "the second", fields(running.Get(page.Link("next")), "text"), "two")

	complaint := []string{"post", post.ID, "post_login", "ada", "comment", first}
	ada.Do("POST", "/reports?username=boss", complaint...).WantProblem(400, "invalid_parameter")
	ada.Do("POST", "/reports?username=bob", complaint...).Want(http.StatusCreated)
	equal(t, "the report", fields(boss.Get("/reports"), "username", "post_login", "post", "comment"), "bob ada "+post.ID+" "+first)

	for range 2 {
		ada.Do("DELETE", comments+"/"+first).Want(http.StatusNoContent)
	}
	retrying.Comment(post, "<b>one</b>")
	equal(t, "after a deletion and a late retry", fields(running.Get(comments), "text"), "two")
}

func TestNotificationsArriveLiveAndAreRead(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob, cy := running.Member("ada"), running.Member("bob"), running.Member("cy")
	post, events := ada.Publish(""), ada.Events()
	ada.Do("PUT", "/mutes/cy").Want(http.StatusNoContent)
	cy.Like(post)
	ada.Like(post)
	bob.Subscribe("ada")
	event := events.Next()
	contains(t, event, "event: notification\ndata: {")
	contains(t, event, `"type":"subscribe","login":"bob"`)
	bob.Like(post)
	contains(t, events.Next(), `"post":{"login":"ada","id":"`+post.ID+`"}`)
	bob.Comment(post, "hi")
	bob.Publish("with @Ada.")

	listed := func(path string) string { return fields(ada.Get(path), "type", "read") }
	equal(t, "the list", listed("/notifications"), "mention false; comment false; like false; subscribe false")
	older := ada.Get("/notifications?limit=2").Link("next")
	equal(t, "older", listed(older), "like false; subscribe false")
	equal(t, "the second page", listed("/notifications?limit=2&page_number=1"), "like false; subscribe false")
	equal(t, "newer", listed(ada.Get(older).Link("prev")), "mention false; comment false")
	equal(t, "past the end", ada.Get(older).Link("next"), "")
	ada.Do("POST", "/notifications/read", "through", ada.Get(older).Posts()[0].ID).Want(http.StatusNoContent)
	equal(t, "half read", listed("/notifications"), "mention false; comment false; like true; subscribe true")
	ada.Do("POST", "/notifications/read").Want(http.StatusNoContent)
	equal(t, "all read", listed("/notifications?limit=1"), "mention true")
}

func TestTagsAndSearchFindWhatWasTyped(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada, zoe := running.Member("ada"), running.Member("зоя")
		zoe.Do("PATCH", "/users/зоя", "display_name", "Zoë Adams-Straße").Want(http.StatusOK)
		zoe.Subscribe("ada")
		edited := ada.Publish("#Море")
		ada.Upload(testenv.Picture(0), "caption", "https://example.org/#море", "alt", "A red Boat").Post()
		zoe.Publish("#море!")
		for _, typed := range []string{"море", "МОРЕ", "#Море", " море "} {
			equal(t, typed, running.Get("/tags/"+url.PathEscape(typed)).Captions(), "#море! #Море")
		}
		contains(t, running.Get("/tags/a-b").WantProblem(400, "invalid_parameter"), "a tag is")
		ada.Do("PATCH", edited.Path(), "caption", "#sky").Want(http.StatusOK)
		equal(t, "an old tag and a new", running.Get("/tags/море").Captions()+running.Get("/tags/sky").Captions(), "#море!#sky")
		equal(t, "everyone", running.Get("/everyone?limit=2&page_number=1").Captions(), "#sky")

		for q, want := range map[string]string{
			"ADA": "[{ada 2 1 0} {зоя 1 0 1}] []", " @ЗО ": "[{зоя 1 0 1}] []", "strasse zoë": "[{зоя 1 0 1}] []", "#МО": "[] [море]", "da": "[] []",
		} {
			var found struct {
				Users []struct {
					Login                           string
					Posts, Followers, Subscriptions int
				}
				Tags []string
			}
			running.Get("/search?q=" + url.QueryEscape(q)).Want(http.StatusOK).Decode(&found)
			equal(t, q, fmt.Sprint(found.Users, found.Tags), want)
		}
		running.Get("/search").WantProblem(400, "invalid_parameter")
		equal(t, "every word", running.Get("/users/ada/posts?q=boat++EXAMPLE").Captions(), "https://example.org/#море")
		equal(t, "one word too many", running.Get("/users/ada/posts?q=boat+sky").Captions(), "")

		ada.Do("PATCH", "/users/ada", "private", "true").Want(http.StatusOK)
		running.Get("/users/ada/posts?q=sky").WantProblem(403, "forbidden")
		equal(t, "a private account's tags", fields(running.Get("/search?q=sky"), "tags"), "[]")
		equal(t, "and its numbers", fields(running.Get("/users/ada"), "posts", "followers"), "0 0")
		equal(t, "for a follower", fields(zoe.Get("/users/ada"), "posts", "followers"), "2 1")
	})
}

func TestEachAvatarHasItsOwnAddress(t *testing.T) {
	running := serve(t, app.Options{})
	ada := running.Member("ada")
	first := ada.SetAvatar(testenv.Picture(1))
	served := running.Get(first).Want(http.StatusOK)
	contains(t, served.Header.Get("Content-Type"), "image/")
	running.With("If-None-Match", served.Header.Get("Etag")).Get(first).Want(http.StatusNotModified)

	ada.Send("PUT", "/users/ada/avatar", "image/png", []byte("not a picture")).WantProblem(415, "unsupported_format")
	ada.Do("PUT", "/users/ada/avatar").WantProblem(400, "invalid_parameter")
	running.Get(first).Want(http.StatusOK)

	second := ada.SetAvatar(testenv.Picture(2))
	running.Get(first).WantProblem(404, "not_found")
	equal(t, "in a list", fields(running.Get("/users?expand=author"), "avatar_url"), second)
	ada.Do("DELETE", "/users/ada/avatar").Want(http.StatusNoContent)
	running.Get(second).WantProblem(404, "not_found")
	equal(t, "none", fields(running.Get("/users/ada"), "avatar_url"), "")
}

func TestLikesAndCommentsShareALimit(t *testing.T) {
	limits, err := ratelimit.ParseRules([]string{"off", "react=2/1h"})
	testenv.Check(t, err)
	ada := serve(t, app.Options{Limits: limits}).Member("ada")
	post := ada.Publish("")
	ada.Like(post)
	ada.Comment(post, "hi")
	ada.Do("DELETE", post.Path()+"/like").WantProblem(429, "rate_limited")
}
