package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func repost(by *testenv.Client, post testenv.Post) {
	by.Do("PUT", post.Path()+"/repost").Want(http.StatusNoContent)
}

// withReposts walks a whole feed two at a time, and returns each caption with any reposter.
func withReposts(reader *testenv.Client) (items []string) {
	for path := "/feed?reposts=true&limit=2"; path != ""; {
		var posts []testenv.Object
		page := reader.Get(path).Want(http.StatusOK)
		page.Decode(&posts)
		for _, post := range posts {
			items = append(items, strings.TrimSpace(post.Text("caption")+" "+post.Text("reposted_by")))
		}
		path = strings.TrimPrefix(page.Link("next"), reader.URL)
	}
	return items
}

func TestARepostIsInFeedsThatAskForAsLongAsAStrangerSeesItsPost(t *testing.T) {
	t.Parallel()
	apptest.OnEachStore(t, app.Options{TrashTime: time.Hour}, func(t *testing.T, s *apptest.Site) {
		ada, bob, cy := s.Member("ada"), s.Member("bob"), s.Member("cy")
		want := func(when string, items ...string) {
			t.Helper()
			if got := withReposts(cy); !slices.Equal(got, items) {
				t.Errorf("%s: got %q, want %q", when, got, items)
			}
		}
		cy.Subscribe("bob")
		one, two, three := ada.Publish("one"), ada.Publish("two"), ada.Publish("three")
		own := bob.Publish("own")
		want("at first", "own")
		for _, post := range []testenv.Post{three, one, two, one} {
			repost(bob, post)
		}
		bob.Publish("last")
		bob.Do("PUT", ada.Upload(testenv.Picture(0), "visibility", "me").Post().Path()+"/repost").Want(http.StatusNotFound)
		ada.Do("PUT", ada.Upload(testenv.Picture(0), "visibility", "followers").Post().Path()+"/repost").Want(http.StatusForbidden)
		want("with reposts", "last", "two bob", "one bob", "three bob", "own")
		if got := cy.Get("/feed").Captions() + ", " + cy.Get("/users/bob/posts").Captions() + ", " + cy.Get("/feed?reposts=true&limit=2&after="+own.ID).Captions(); got != "last own, last own, one three" {
			t.Errorf("the plain feed, the profile, and a poll: %s", got)
		}
		counts, profile := bob.Get(one.Path()+"?expand=reactions").Object(), bob.Get("/users/bob").Object()
		if got := fmt.Sprint(counts["reposts"], counts["reposted"], profile["posts"], " ", cy.Get(one.Path()+"/reposts").Logins()); got != "1 true 2 bob" {
			t.Errorf("the numbers: %s", got)
		}
		if got := strings.Count(string(ada.Get("/notifications").Body), `"repost"`); got != 3 {
			t.Errorf("the author has %d notifications", got)
		}
		if !holds(cy.Get("/").Want(http.StatusOK), "Reposted by bob") {
			t.Error("the home page does not say who reposted")
		}
		bob.Get("/export").Want(http.StatusOK)

		ada.Do("PATCH", two.Path(), "visibility", "followers").Want(http.StatusOK)
		ada.Do("DELETE", one.Path()).Want(http.StatusNoContent)
		want("once two are hidden", "last", "three bob", "own")
		cy.Do("PUT", "/mutes/ada").Want(http.StatusNoContent)
		want("under a mute", "last", "own")
		cy.Do("DELETE", "/mutes/ada").Want(http.StatusNoContent)
		bob.Do("DELETE", three.Path()+"/repost").Want(http.StatusNoContent)
		want("once it is taken back", "last", "own")
		repost(bob, three)
		want("once it is made again", "three bob", "last", "own")
		bob.Do("DELETE", "/users/bob").Want(http.StatusNoContent)
		if got := ada.Get(three.Path() + "?expand=reactions").Object()["reposts"]; got != 0.0 {
			t.Errorf("a deleted account leaves %v reposts", got)
		}
	})
}

func TestAnAppBoostsAndSeesBoosts(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t, app.Options{})
	ada, bob, cy := s.Member("ada"), s.Member("bob"), s.Member("cy")
	cy.Subscribe("bob")
	ada.Publish("one")
	list := func(reader *testenv.Client, path string) (statuses []testenv.Object) {
		reader.Get("/api/v1" + path).Want(http.StatusOK).Decode(&statuses)
		return statuses
	}
	id := list(ada, "/timelines/home")[0].ID()
	boost := bob.Do("POST", "/api/v1/statuses/"+id+"/reblog").Object()
	inner, theirs := boost.One("reblog"), "/accounts/"+boost.One("account").ID()+"/statuses"
	if boost.ID() <= id || inner.ID() != id || !inner.Flag("reblogged") || inner["reblogs_count"] != 1.0 {
		t.Errorf("the boost: %v", boost)
	}
	got := []any{
		list(cy, "/timelines/home")[0].ID() == boost.ID(), len(list(cy, "/timelines/home?max_id="+boost.ID())), len(list(cy, theirs)), len(list(cy, theirs+"?exclude_reblogs=true")),
		list(cy, "/statuses/"+id+"/reblogged_by")[0]["acct"], list(ada, "/notifications")[0]["type"], bob.Do("POST", "/api/v1/statuses/"+id+"/unreblog").Object()["reblogged"],
	}
	if fmt.Sprint(got) != "[true 0 1 0 bob reblog false]" {
		t.Errorf("got %v", got)
	}
}
