package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/testenv"
)

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTagsAndMentionsAreLinksButNotInsideAnAddress(t *testing.T) {
	ada := apptest.Embedded(t, app.Options{}).Member("ada")
	const caption = "#Море, with @Ada. https://example.org/?a#b www.example.org/?c,#d awww.cute ada@www.example #1"
	shown := open(t, ada, pageOf(ada.Publish(caption))).find("class", "caption")[0]
	var links []string
	for node := range shown.ChildNodes() {
		if href := (document{node}).attribute("href"); href != "" {
			links = append(links, href)
		}
	}
	wantEqual(t, "the text", shown.text(), caption)
	wantEqual(t, "the links", strings.Join(links, " "), "/app/tags/%D0%BC%D0%BE%D1%80%D0%B5 /@ada https://example.org/?a#b https://www.example.org/?c,#d")
	wantEqual(t, "the tag's page", open(t, ada, links[0]).texts("class", "caption"), caption)
}

func TestLikingAndCommentingNeedNoScript(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada, bob := s.Member("ada"), s.Member("bob")
	post := ada.Publish("")
	actions := "/app" + post.Path()
	wantRedirect(t, send(bob, actions+"/like", "next", "/app/everyone"), "/app/everyone#reactions-"+post.ID)
	wantEqual(t, "the like", words(open(t, bob, "/app/everyone").texts("aria-pressed", "true")), "1 like")
	wantEqual(t, "who likes it", open(t, s.Client, actions+"/likes").attributes("class", "name", "href"), "/@bob")

	long := strings.Repeat("x", 2201)
	refused := wantRefusal(t, send(bob, actions+"/comments", "text", long), 400, "The text is 2,201 characters long; the limit is 2,200.")
	wantEqual(t, "what was typed", refused.texts("name", "text"), long)
	wantEqual(t, "the start of a reply", open(t, bob, pageOf(post)+"?reply=ada").texts("name", "text"), "@ada ")
	var sent *testenv.Response
	for range 2 {
		sent = send(bob, actions+"/comments", "text", markup, "key", "k", "next", pageOf(post)+"?reply=ada")
	}
	id := ada.Get(post.Path() + "/comments").Posts()[0].ID
	wantRedirect(t, sent, pageOf(post)+"?at=comment-"+id+"&done=commented#comment-"+id)
	for _, path := range []string{pageOf(post), "/app/notifications"} {
		wantEqual(t, path, open(t, ada, path).texts("class", "written"), markup)
	}

	boss := s.Admin("boss")
	send(ada, "/app/people/bob/report", "post_login", "ada", "post", post.ID, "comment", id).Want(http.StatusSeeOther)
	wantEqual(t, "the reported comment", open(t, boss, "/app/admin/reports").texts("class", "reported"), markup)
	wantRedirect(t, send(boss, actions+"/comments/"+id+"/delete", "next", "/app/admin/reports"), "/app/admin/reports?done=comment-deleted#comments")
	if page := open(t, boss, "/app/admin/reports").text(); !strings.Contains(page, "The comment has been deleted.") {
		t.Errorf("the reports say %q", words(page))
	}
}

func TestNotificationsAreGroupedAndReadByLooking(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada := s.Member("ada")
	post := ada.Publish("")
	for i := range 3 {
		fan := s.Member(fmt.Sprint("fan", i))
		if fan.Like(post); i < 2 {
			fan.Comment(post, "hi")
			fan.Subscribe("ada")
		}
	}
	ada.Do("HEAD", "/app/notifications").Want(http.StatusOK)
	wantEqual(t, "the mark", open(t, ada, "/").texts("class", "unread"), "7 unread")
	page := open(t, ada, "/app/notifications")
	wantEqual(t, "the list", page.texts("class", "deed"),
		"fan2 and 2 others liked your post|fan1 and 1 other subscribed to you|fan1 commented on your post|fan0 commented on your post")
	wantEqual(t, "the mark after", string(ada.Get("/app/unread").Body), "\"\"\n")

	s.Member("late").Like(post)
	if fresh := open(t, ada, "/app/notifications").find("class", "fresh"); len(fresh) != 1 || fresh[0].texts("class", "deed") != "late liked your post" {
		t.Errorf("%d notices are new, want only the last like", len(fresh))
	}
}

func TestNewcomersAreShownEveryoneAndCanSearch(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	for i := range 20 {
		s.Member(fmt.Sprint("a", i))
	}
	zoe, newcomer := s.Member("zoe"), s.Member("newcomer")
	boat, other := zoe.Publish("A Boat #zoom"), zoe.Publish("")
	for _, caller := range []*testenv.Client{s.Client, newcomer} {
		wantEqual(t, "the home page", open(t, caller, "/").attributes("class", "tile", "href"), pageOf(other)+"|"+pageOf(boat))
	}
	found := open(t, s.Client, "/app/search?q=+ZO")
	wantEqual(t, "found", found.attributes("class", "name", "href")+" "+found.texts("href", "/app/tags/zoom"), "/@zoe #zoom")
	wantEqual(t, "in her posts", open(t, s.Client, "/@zoe?q=boat").attributes("class", "tile", "href"), pageOf(boat))
	wantRefusal(t, s.Get("/app/search?q="+strings.Repeat("x", 201)), 400, "The search is 201 characters long; the limit is 200.")

	zoe.Subscribe("zoe")
	newcomer.Subscribe("zoe")
	wantEqual(t, "her numbers", words(open(t, s.Client, "/@zoe").texts("class", "counted")), "2 Posts 1 Follower 0 Subscriptions")
}

func TestAnAvatarIsSetAndRemovedInSettings(t *testing.T) {
	ada := apptest.Embedded(t, app.Options{}).Member("ada")
	wantRefusal(t, send(ada, "/app/settings/avatar"), 400, "Choose a picture for your avatar.")
	wantRedirect(t, send(ada, "/app/settings/avatar", form.ImageParam, picture), "/app/settings?done=saved")
	address := open(t, ada, "/@ada").attributes("class", "avatar", "src")
	inBrowser(ada).Get(address).Want(http.StatusOK)
	send(ada, "/app/people/ada/avatar/remove").Want(http.StatusSeeOther)
	wantEqual(t, "the initial", open(t, ada, "/@ada").texts("class", "avatar"), "A")
}
