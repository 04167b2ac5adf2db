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
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/servers"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/testenv"
)

// TestEachRemoteViewerSeesWhatTheRuleAllows is the table for the routes of other servers.
func TestEachRemoteViewerSeesWhatTheRuleAllows(t *testing.T) {
	t.Parallel()
	node, peer := apptest.Federated(t, app.Options{TrashTime: time.Hour}), testenv.StartPeer(t, 2)
	boss, callers := node.Admin(admin), map[string]*testenv.Client{}
	viewers := map[string]*testenv.Person{}
	for _, name := range []string{"unknown", "member", "follower", "requester", "removed", "blocked", "blocker", "suspended"} {
		viewers[name] = peer.Person(name)
	}
	posts, comments := map[string]testenv.Post{}, map[string]string{}
	for _, author := range authors {
		callers[author] = node.Member(author)
		for _, name := range postsOf(author)[:5] {
			_, visibility, _ := strings.Cut(strings.TrimSuffix(name, "/"+trashed), "/")
			posts[name] = callers[author].Upload(testenv.Picture(0), "caption", captionOf(name), "visibility", visibility).Post()
			comments[name] = callers[author].Comment(posts[name], captionOf(name))
		}
		callers[author].Do("DELETE", posts[author+"/"+trashed].Path()).Want(http.StatusNoContent)
		for _, name := range []string{"follower", "removed", "blocked", "blocker", "suspended"} {
			node.FollowedBy(viewers[name], blog.Login(author))
		}
		callers[author].Do("DELETE", "/users/"+author+"/followers/"+viewers["removed"].Login).Want(http.StatusNoContent)
		callers[author].Do("PUT", "/blocks/"+viewers["blocked"].Login).Want(http.StatusNoContent)
		node.Take(viewers["blocker"], viewers["blocker"].Activity("Block", node.ActorID(blog.Login(author))))
	}
	callers[privateAuthor].Do("PATCH", "/users/"+privateAuthor, "private", "true").Want(http.StatusOK)
	node.FollowedBy(viewers["requester"], privateAuthor)
	boss.Get("/users/" + viewers["member"].Login).Want(http.StatusOK)
	boss.Do("PUT", "/users/"+suspendedAuthor+"/suspension").Want(http.StatusNoContent)
	boss.Do("PUT", "/users/"+viewers["suspended"].Login+"/suspension").Want(http.StatusNoContent)
	forger := *viewers["follower"]
	forger.Key = testenv.Keys()[1]
	viewers["forger"], viewers["unsigned"] = &forger, nil

	// These are worked out by hand. All other viewers see what a stranger does.
	sees := map[string][]string{"follower": {"open", "open/unlisted", "open/followers", "closed", "closed/unlisted", "closed/followers"}, "blocked": {}, "blocker": {}}
	shows := map[string]bool{
		"/ap/posts/{number}/{id}": true, "/ap/posts/{number}/{id}/{edition:[0-9]+}": true, "/ap/comments/{number}/{id}/{comment}": true,
		"/ap/@{login}/{id}": true, "/ap/users/{number}/outbox/{page}": true,
	}
	for _, served := range servers.Routes(node.Fronts(nil).Config) {
		for viewer, person := range viewers {
			seen, isListed := sees[viewer]
			if !isListed {
				seen = []string{"open", "open/unlisted"}
			}
			for name, post := range posts {
				if served.Method != http.MethodGet || !shows[served.Path] && name != post.Login {
					continue
				}
				address := node.URL + otherVariable.ReplaceAllString(strings.NewReplacer(
					"{number}", fmt.Sprint(blog.Login(post.Login).Number()), "/ap/@{login}", "/@"+post.Login, "{id}", post.ID, "{comment}", comments[name],
					"{page}", "first", "{list:followers|following}", "followers",
				).Replace(served.Path), "0")
				answer := node.Fetch(address)
				if person != nil {
					answer = person.Do(person.Request(address, nil))
				}
				isShown, mayBe := holds(answer, captionOf(name)), shows[served.Path] && slices.Contains(seen, name)
				if isShown != mayBe || isShared(answer) || !isShown && namesPost.MatchString(served.Path) && answer.Status != http.StatusNotFound {
					t.Errorf("%s, about %s, for %s: status %d, shown %t, %s", served.Path, name, viewer, answer.Status, isShown, answer.Header.Get("Cache-Control"))
				}
			}
		}
	}
}

// TestEachViewerSeesOfARemoteAuthorWhatTheRuleAllows tries every route that reads.
func TestEachViewerSeesOfARemoteAuthorWhatTheRuleAllows(t *testing.T) {
	t.Parallel()
	node, author := apptest.Federated(t, app.Options{SharedHome: true}), testenv.StartPeer(t, 2).Person("far")
	callers := map[string]*testenv.Client{stranger: node.Client, admin: node.Admin(admin)}
	for _, name := range []string{"member", "follower", "requester", "removed", "blocked", "blocker"} {
		if callers[name] = node.Member(name); name != "member" && name != "requester" {
			node.Follow(callers[name], author)
		}
	}
	callers["requester"].Do("POST", "/subscribe", "username", author.Login).Want(http.StatusAccepted)
	for name, to := range map[string]string{"public": activitypub.Public, "followers": author.ID + "/followers", "direct": node.ActorID("follower")} {
		note := author.Note(captionOf(name) + " #" + tag + " @member@" + node.Host)
		note["to"] = to
		node.Take(author, author.Activity("Create", note))
	}
	node.Take(author, author.Activity("Reject", testenv.Object{"type": "Follow", "actor": node.ActorID("removed")}))
	node.Take(author, author.Activity("Block", node.ActorID("blocked")))
	callers["blocker"].Do("PUT", "/blocks/"+author.Login).Want(http.StatusNoContent)

	sees := map[string]string{stranger: "public", "member": "public", "requester": "public", "removed": "public", "follower": "public followers", admin: "public followers"}
	posts := callers["follower"].Get("/feed").Posts()
	if len(posts) != 2 {
		t.Fatalf("the site kept %d posts", len(posts))
	}
	var statuses []testenv.Object
	callers["follower"].Get("/api/v1/timelines/home").Want(http.StatusOK).Decode(&statuses)
	for viewer, caller := range callers {
		for i, post := range posts {
			want := map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[strings.Contains(sees[viewer], post.Visibility)]
			for _, path := range []string{post.Path(), post.Images[0].URL, "/@" + post.Login + "/" + post.ID} {
				caller.Get(path).Want(want)
			}
			for _, served := range slices.Concat(node.Fronts(nil).Routes()) {
				if served.Method != http.MethodGet || served.Path == "/events" || i > 0 && !namesPost.MatchString(served.Path) {
					continue
				}
				path := otherVariable.ReplaceAllString(strings.NewReplacer("{login}", author.Login, "{id}", post.ID, "{tag}", tag, "{status}", statuses[i].ID(),
					"{account}", statuses[i].One("account").ID(), "{number}", statuses[i].One("account").ID()).Replace(served.Path), "0")
				answer := caller.Get(path)
				for _, name := range []string{"public", "followers", "direct"} {
					isOwnList := strings.Contains(path, "everyone") || strings.Contains(path, "/tag") || strings.HasPrefix(path, "/ap/") || strings.HasSuffix(path, "/public")
					if answer.Status >= 500 || holds(answer, captionOf(name)) && (isOwnList || !strings.Contains(sees[viewer], name)) {
						t.Errorf("%s, for %q: status %d, about the %s post", served.Path, viewer, answer.Status, name)
					}
				}
			}
		}
	}
}
