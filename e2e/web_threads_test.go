package e2e_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// isUncovered is whether an element is on the screen, clear of the bars and of any toast.
func isUncovered(selector string) string {
	return fmt.Sprintf(`(box => box?.top >= 0 && box.bottom <= innerHeight && [...document.querySelectorAll(".masthead, .tabbar, .toast")]
		.map(bar => bar.getBoundingClientRect()).every(bar => bar.bottom <= box.top || bar.top >= box.bottom))(document.querySelector(%q)?.getBoundingClientRect())`, selector)
}

// longThread has ada's own 130 comments on her post, and then one of bob's.
func longThread(t *testing.T) (adasBrowser *testenv.Browser, post testenv.Post, bobsComment string) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	post = ada.Publish("")
	for i := range 130 {
		ada.Comment(post, strconv.Itoa(i))
	}
	return browser, post, "#comment-" + site.SignUp("bob").Comment(post, "the last")
}

func TestWebLinkLeadsToACommentFarDownAThread(t *testing.T) {
	browser, _, comment := longThread(t)
	browser.Open("/app/notifications")
	browser.Follow(`.deed [href*="#comment-"]`)
	browser.WaitFor(isUncovered(comment), "true")
	browser.Follow(".thread [rel=first]")
	browser.WaitForText(".comment .written", "0")
}

func TestWebShowsACommentThatIsSentToALongThread(t *testing.T) {
	browser, post, _ := longThread(t)
	browser.Open(pageOf(post))
	// The first leads to the thread's last page, and the second stays there.
	for _, text := range []string{"one", "two"} {
		browser.Eval(`document.querySelector("#comment-form").scrollIntoView({block: "center"})`)
		browser.Type(commentField, text)
		browser.Tap(commentButton)
		browser.WaitForText(lastComment, text)
		browser.WaitForText(".toast", "Your comment is posted.")
		browser.WaitFor(isUncovered(".comment:last-child")+" && "+isUncovered("#comment-form"), "true")
	}
}

func TestWebReportOfACommentLeadsBackToIt(t *testing.T) {
	browser, post, comment := longThread(t)
	browser.Open(pageOf(post))
	browser.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+countOf(comment)+`)`, "1")
	for _, button := range []string{"[data-discard]", saveButton} {
		browser.Follow(comment + ` [href*="/report"]`)
		browser.Follow(button)
		browser.WaitFor(isUncovered(comment), "true")
	}
	browser.WaitForText(".toast", "Thank you. The moderators have your report.")
}

func TestWebReportsAboutOnePersonAllShowWhatWasDone(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway", "--feed-cache", "off")
	browser := site.browserOf(site.admin("boss"))
	post := site.SignUp("bob").Publish("")
	for i := range 3 {
		report(site.SignUp(fmt.Sprint("reporter", i)), "bob", "post", post.ID)
	}
	browser.Open("/app/admin/reports")
	if repeated := browser.Eval(repeatedIDs); repeated != "" {
		t.Errorf("the page repeats the ids %s", repeated)
	}
	browser.Tap(".case:last-child " + opener("/delete"))
	browser.Tap(confirmButton)
	browser.WaitFor(countOf(".exhibit"), "0")
	browser.Tap(".case:last-child " + opener("/suspend"))
	browser.Tap(confirmButton)
	browser.WaitFor(countOf(buttonOf("/reinstate")), "3")
}

func TestWebAdminSeesHowManyReportsAreOpen(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway", "--feed-cache", "off")
	browser := site.browserOf(site.admin("boss"))
	ada := site.SignUp("ada")
	report(ada, "boss")
	report(ada, "boss")
	const adminLink = `.tools [href="/app/admin"]`
	browser.Open("/")
	browser.WaitForText(adminLink, "Admin 2 waiting")
	browser.Follow(adminLink)
	browser.WaitForText(`.tabs [href$="/reports"]`, "Reports 2")
	browser.Follow(`.tabs [href$="/reports"]`)
	for _, want := range []string{"Admin 1 waiting", "Admin"} {
		browser.Tap(buttonOf("/settle"))
		browser.WaitForText(adminLink, want)
	}
}

func TestWebCountsRequests(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	ada.Do(http.MethodPatch, "/users/ada", "private", "true").Want(http.StatusOK)
	for _, login := range []string{"bob", "cy"} {
		site.SignUp(login).Do(http.MethodPost, "/subscribe", "username", "ada")
	}
	const tab = `.tabs [href="/app/requests"]`
	browser.Open("/@ada")
	browser.WaitForText(tab, "2 Requests")
	browser.Follow(tab)
	browser.Tap(buttonOf("/approve"))
	browser.WaitForText(tab, "Requests 1")
}

// likedPost has 300 likes, each of which its author has yet to read of.
func likedPost(site *webSite, author *testenv.Client) testenv.Post {
	post := author.Publish("")
	for i := range 300 {
		site.SignUp(fmt.Sprint("fan", i)).Like(post)
	}
	return post
}

func TestWebManyLikesAreOneNotificationAndAShortList(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	post := likedPost(site, ada)
	browser.Open("/app/notifications")
	if rows := browser.Eval(`[...document.querySelectorAll(".deed")].map(deed => deed.innerText)`); rows != "fan299 and 299 others liked your post" {
		t.Errorf("the notifications are %q", rows)
	}
	browser.Open("/app" + post.Path() + "/likes")
	browser.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+countOf("[data-items] > li")+`)`, "300")
	browser.WaitFor(`document.body.scrollHeight / innerHeight < 27`, "true")
}

func TestWebNotificationsStayNewWhileTheyAreLookedAt(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	bob, post := site.SignUp("bob"), ada.Publish("")
	bob.Comment(post, "read before")
	browser.Open("/app/notifications")
	browser.Open("/")
	for i := range 110 {
		bob.Comment(post, strconv.Itoa(i))
	}
	const newOfAll = `(scrollTo(0, document.body.scrollHeight), [".fresh", ".notice"].map(kind => document.querySelectorAll(kind).length).join(" of "))`
	browser.Follow(`.tabbar [href="/app/notifications"]`)
	browser.WaitFor(newOfAll, "110 of 111")
	bob.Comment(post, "one more")
	browser.WaitFor(newOfAll, "111 of 112")
	browser.Follow(`.tabbar [href="/app/notifications"]`)
	browser.WaitFor(newOfAll, "0 of 112")
}

func TestWebArrivingNotificationLeavesTheLastOneNew(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	bob, post := site.SignUp("bob"), ada.Publish("")
	browser.Open("/app/notifications")
	for count := range 2 {
		bob.Comment(post, "hello")
		browser.WaitFor(countOf(".fresh"), strconv.Itoa(count+1))
	}
}
