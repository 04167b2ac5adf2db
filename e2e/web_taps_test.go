package e2e_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

const (
	doubleTapGap  = 150 * time.Millisecond
	confirmButton = ":popover-open .destructive"
)

// opener is the button that asks before a form is sent.
func opener(action string) string { return fmt.Sprintf(`.confirm:has(+ [action$=%q]) button`, action) }

func buttonOf(action string) string { return fmt.Sprintf(`[action$=%q] button`, action) }

// destroyer is a control that destroys something.
type destroyer struct {
	name, page string
	// prepare, if set, brings the control about on the page.
	prepare func(*testenv.Browser)
	// control is double-tapped. So is the button of the question that it opens, if it asks.
	control string
	asks    bool
	// The page that follows must have so many elements left.
	elements string
	left     int
}

// doubleTap taps twice, and the second tap must do nothing. It is stamped as if it came at once, but lands
// only when an expression shows that the first has changed the page, which is the worst that can happen.
func doubleTap(t *testing.T, browser *testenv.Browser, selector, changed string) {
	t.Helper()
	x, y := browser.Aim(selector)
	first := time.Now()
	browser.TapAt(x, y, first)
	browser.WaitFor(`document.readyState == "complete" && `+changed, "true")
	wantIgnoredTap(t, browser, x, y, first.Add(doubleTapGap))
}

func wantIgnoredTap(t *testing.T, browser *testenv.Browser, x, y float64, at time.Time) {
	t.Helper()
	const state = `[location.href, ...[":popover-open", "[open]", "[aria-busy]", "main *"].map(kind => document.querySelectorAll(kind).length), window.isLeaving]`
	before := browser.Eval(state)
	browser.Eval(`(window.hit = "", addEventListener("click", ({target}) => hit = target.outerHTML.slice(0, 80), true), navigation.onnavigate = () => window.isLeaving = true)`)
	browser.TapAt(x, y, at)
	browser.WaitFor(`window.hit != ""`, "true")
	if after := browser.Eval(state); after != before {
		t.Errorf("the second tap hit %s, and changed the page from %s to %s", browser.Eval(`window.hit`), before, after)
	}
}

func TestWebDoubleTapDestroysOnlyWhatWasMeant(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway", "--mastodon-api", "on", "--trash-days", "30", "--feed-cache", "off")
	ada := site.admin("ada")
	site.admin("boss") // The last admin could not leave.
	ada.Do(http.MethodPatch, "/users/ada", "private", "true").Want(http.StatusOK)
	ada.SetAvatar(testenv.Picture(0))
	wide := ada.Upload(testenv.Noise(0, 640, 360)).Post()
	var posts []testenv.Post
	for i := range 3 {
		other, blocked := site.SignUp(fmt.Sprint("other", i)), site.SignUp(fmt.Sprint("blocked", i))
		posts = append(posts, other.Publish(""))
		other.SetAvatar(testenv.Picture(i))
		ada.Comment(wide, "a comment")
		ada.Subscribe(other.Login)
		ada.Connect(site.RegisterApp("An app"), "read")
		for _, asker := range []*testenv.Client{other, site.SignUp(fmt.Sprint("asker", i))} {
			asker.Do(http.MethodPost, "/subscribe", "username", "ada")
		}
		report(blocked, other.Login, "post", posts[i].ID)
		for _, action := range []string{
			"/app/admin/invites/new", "/app/people/" + other.Login + "/approve", "/app/people/" + other.Login + "/mute", "/app/people/" + blocked.Login + "/block",
		} {
			sendForm(ada, action)
		}
	}
	ada.Send(http.MethodPost, "/import", "application/gzip", tgzOf(t, 2, testenv.Picture)).Want(http.StatusAccepted)
	imported := importWhen(t, ada, hasEnded).ID.String()
	for range 4 {
		ada.Do(http.MethodDelete, ada.Publish("").Path()).Want(http.StatusNoContent)
	}
	openMore := func(browser *testenv.Browser) { browser.Eval(`document.querySelector(".actions").open = true`) }

	// The rows share the site, and run in this order.
	for _, row := range []destroyer{
		{name: "a picture's X", page: "/app/new", control: "[data-remove]", elements: ".attachment", left: 2, prepare: func(browser *testenv.Browser) {
			browser.Choose(".dropzone input", testenv.Picture(0), testenv.Picture(1), testenv.Picture(2))
		}},
		{name: "delete a comment", page: pageOf(wide), control: ".comment .confirm button", asks: true, elements: ".comment", left: 2},
		{name: "delete a post", page: pageOf(wide), control: opener(wide.ID + "/delete"), asks: true, elements: ".tile", left: 2},
		{name: "erase from the trash", page: "/app/trash", control: opener("/erase"), asks: true, elements: ".trashed", left: 4},
		{name: "empty the trash", page: "/app/trash", control: opener("/empty"), asks: true, elements: ".trashed", left: 0},
		{name: "undo an import", page: "/app/imports/" + imported, control: opener("/undo"), asks: true, elements: ".empty", left: 1},
		{name: "unsubscribe", page: "/app/people/ada/subscriptions", control: buttonOf("/unsubscribe"), elements: ".directory > li", left: 2},
		{name: "unsubscribe on a profile", page: "/@other1", control: buttonOf("/unsubscribe"), elements: buttonOf("/unsubscribe"), left: 0},
		{name: "remove a follower", page: "/app/people/ada/followers", control: buttonOf("/remove"), elements: ".directory > li", left: 2},
		{name: "decline", page: "/app/requests", control: buttonOf("/decline"), elements: ".rows > li", left: 2},
		{name: "approve", page: "/app/requests", control: buttonOf("/approve"), elements: ".rows > li", left: 1},
		{name: "unblock", page: "/app/blocks", control: buttonOf("/unblock"), elements: ".rows > li", left: 2},
		{name: "unmute", page: "/app/mutes", control: buttonOf("/unmute"), elements: ".rows > li", left: 2},
		{name: "remove an avatar", page: "/@other1", prepare: openMore, control: opener("/avatar/remove"), asks: true, elements: "img.avatar", left: 0},
		{name: "block", page: "/@other1", prepare: openMore, control: opener("/block"), asks: true, elements: buttonOf("/unblock"), left: 1},
		{name: "remove one's avatar", page: "/app/settings", control: buttonOf("/avatar/remove"), elements: "img.avatar", left: 0},
		{name: "disconnect an app", page: "/app/settings", control: buttonOf("/disconnect"), elements: ".connection", left: 2},
		{name: "go public", page: "/app/settings", control: goPublic, asks: true, elements: goPublic, left: 0},
		{name: "end an invitation", page: "/app/admin/invites", control: buttonOf("/revoke"), elements: ".rows > li", left: 2},
		{name: "remove a reported post", page: "/app/admin/reports", control: opener("/delete"), asks: true, elements: ".exhibit", left: 2},
		{name: "settle", page: "/app/admin/reports", control: buttonOf("/settle"), elements: ".case", left: 2},
		{name: "suspend", page: "/app/admin/members", control: opener("/suspend"), asks: true, elements: buttonOf("/reinstate"), left: 1},
		{name: "delete the account", page: "/app/settings", control: buttonOf("/settings/delete"), elements: ".tabbar", left: 0, prepare: func(browser *testenv.Browser) {
			browser.Eval(`document.querySelector("[name=confirm]").value = "ada"`)
		}},
	} {
		t.Run(row.name, func(t *testing.T) {
			browser := testenv.NewBrowser(t, site.line.URL)
			browser.SetHeader(route.GatewayHeader, ada.Login)
			browser.Open(row.page)
			if row.prepare != nil {
				row.prepare(browser)
			}
			if row.asks {
				doubleTap(t, browser, row.control, countOf(confirmButton)+" == 1")
				row.control = confirmButton
			}
			doubleTap(t, browser, row.control, fmt.Sprint(countOf(row.elements), " == ", row.left))
		})
	}
}

// sendForm posts to one of the pages' forms.
func sendForm(client *testenv.Client, action string, pairs ...string) {
	client.Do(http.MethodPost, action, pairs...).Want(http.StatusSeeOther)
}

func report(reporter *testenv.Client, accused string, pairs ...string) {
	sendForm(reporter, "/app/people/"+accused+"/report", pairs...)
}

func TestWebImpatientTapMissesWhatSlidesUnderIt(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	for i := range 3 {
		ada.Subscribe(site.SignUp(fmt.Sprint("other", i)).Login)
	}
	browser.Open("/app/people/ada/subscriptions")
	x, y := browser.Aim(buttonOf("/unsubscribe"))
	// An event cannot be older than its page.
	browser.WaitFor(`performance.now() > 1000`, "true")
	// The answer takes a second, and the second tap comes along with it.
	second := time.Now()
	browser.TapAt(x, y, second.Add(-time.Second))
	browser.WaitFor(countOf(".directory > li"), "2")
	wantIgnoredTap(t, browser, x, y, second)

	browser.Tap(buttonOf("/unsubscribe"))
	browser.WaitFor(countOf(".directory > li"), "1")
}

func TestWebDoubleTapOnALinkPressesNothingOnTheNextPage(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	browser, ada := site.member("ada")
	ada.Subscribe(site.SignUp("bob").Login)
	browser.Open("/@bob")
	x, y := browser.Point(buttonOf("/unsubscribe"))
	// Any link may happen to lie there.
	browser.Open("/app/people")
	browser.Eval(fmt.Sprintf(`document.querySelector("#person-bob .name").style = "position: fixed; z-index: 9; left: %fpx; top: %fpx"`, x-10, y-10))
	doubleTap(t, browser, "#person-bob .name", `location.pathname == "/@bob"`)
}

func TestWebDoubleTapWithoutScriptsDoesNotAnswerTheQuestion(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	var sent atomic.Int32
	site.setFault(onForms(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		sent.Add(1)
		site.ServeHTTP(w, r)
	}, working))
	browser.DisableScripts()
	browser.Open(pageOf(ada.Publish("")))
	browser.SetAnimationSpeed(0)
	browser.Tap(opener("/delete"))
	browser.WaitFor(countOf(confirmButton), "1")
	var x, y float64
	_, err := fmt.Sscan(browser.Eval(`(box => (box.x + 20) + " " + (box.y + 20))(document.querySelector("`+confirmButton+`").getBoundingClientRect())`), &x, &y)
	testenv.Check(t, err)
	browser.Do(chromedp.TapXY(x, y))

	browser.SetAnimationSpeed(1)
	browser.Tap(":popover-open [popovertargetaction=hide]")
	browser.WaitFor(countOf(":popover-open"), "0")
	if sent.Load() > 0 {
		t.Error("the post is deleted")
	}
}

func TestWebArrowsTakeQuickTapsAndALabelTakesOne(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	post := publishAll(ada, testenv.Picture(0), testenv.Picture(1), testenv.Picture(2), testenv.Picture(3))
	browser.Open("/")
	x, y := browser.Aim(`.carousel [data-step="1"]`)
	first := time.Now()
	browser.TapAt(x, y, first)
	browser.TapAt(x, y, first.Add(doubleTapGap))
	browser.WaitFor(shownSlide(".carousel"), "3")

	const isTicked = `document.querySelector("[name=sensitive]").checked`
	browser.Open("/app" + post.Path() + "/edit")
	browser.Tap(".covering summary")
	doubleTap(t, browser, "label.check", isTicked)
	browser.WaitFor(isTicked, "true")
}
