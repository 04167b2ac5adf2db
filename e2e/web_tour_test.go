package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/img2web/img2web/internal/testenv"
)

// runningDemo is a running img2web demo.
type runningDemo struct {
	*testenv.Process
	*testenv.Client
	password, temporary string
}

func startDemo(t *testing.T) runningDemo {
	address := testenv.FreeAddress(t)
	demo := runningDemo{
		Process:   testenv.NewProcess(t, address, testenv.Binary(t), "demo", "--listen", address),
		Client:    testenv.NewClient(t, "http://"+address),
		temporary: t.TempDir(),
	}
	demo.Env = []string{"TMPDIR=" + demo.temporary}
	demo.Start()
	greeting := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(demo.URL) + `.*login +demo\n +password +(\S+)\n`)
	testenv.Eventually(t, "the demo to say how to sign in", func() bool { return greeting.MatchString(demo.Log()) })
	demo.password = greeting.FindStringSubmatch(demo.Log())[1]
	return demo
}

// pageTour checks each page that it is shown, at three sizes, in both colour schemes and
// with doubled text. IMG2WEB_TEST_SCREENSHOTS may name a folder for a picture of each.
type pageTour struct {
	*testenv.Browser
	t *testing.T
	// axe is empty for a tour that looks only at what fits.
	axe string
}

func newTour(t *testing.T, browser *testenv.Browser) pageTour {
	return pageTour{Browser: browser, t: t, axe: testenv.AxeSource(t)}
}

const axeViolations = `axe.run({resultTypes: ["violations"]}).then(found => found.violations.map(
	v => v.impact + " " + v.id + ": " + v.nodes.map(node => node.html).join(" ")).join("\n"))`

const picturesInViewLoaded = `[...document.images].every(i => i.complete || !i.checkVisibility() || i.getBoundingClientRect().top > innerHeight || i.getBoundingClientRect().bottom < 0)`

// layoutShift is the cumulative layout shift to two places: a tenth of what Web Vitals calls good would show.
const layoutShift = `(o => (o.observe({type: "layout-shift", buffered: true}), o.takeRecords()))(new PerformanceObserver(() => {}))
	.reduce((sum, shift) => sum + shift.value, 0).toFixed(2)`

// misfits are the page if it scrolls sideways, and the controls that are cut off or whose words spill out.
const misfits = `[document.documentElement, ...document.querySelectorAll(".masthead a, .tabs a, main .button, :popover-open")].filter(element =>
	element.getBoundingClientRect().right > innerWidth || element.scrollWidth > element.clientWidth + 1).map(element => element.outerHTML.slice(0, 60))`

// brokenTabs are those whose word is split over two lines.
const brokenTabs = `[...document.querySelectorAll(".tabs a, .tabbar a > span")].filter(tab => {
	const word = new Range();
	word.selectNodeContents(tab.lastChild);
	return [...word.getClientRects()].filter(line => line.width > 0).length > 1;
}).map(tab => tab.textContent)`

// repeatedIDs are those that a page has twice.
const repeatedIDs = `[...document.querySelectorAll("[id]")].map(element => element.getAttribute("id")).filter((id, i, all) => all.indexOf(id) < i)`

// Colours do not depend on the size, so axe-core finds in two looks whatever it would in the rest. The tour goes on in the last.
var looks = []struct {
	width, height           int64
	scheme                  string
	text                    int
	forAxe, onlyForPictures bool
}{
	{width: 1280, height: 800, scheme: "light", text: 100, forAxe: true},
	{width: 1280, height: 800, scheme: "dark", text: 100, onlyForPictures: true},
	{width: 320, height: 640, scheme: "light", text: 100},
	{width: 320, height: 640, scheme: "dark", text: 100, onlyForPictures: true},
	{width: 320, height: 640, scheme: "light", text: 200},
	{width: 390, height: 720, scheme: "light", text: 100, onlyForPictures: true},
	{width: 390, height: 720, scheme: "dark", text: 100, forAxe: true},
}

func (w pageTour) check(name string) {
	w.t.Helper()
	w.checkAt(name, "")
}

// checkAt keeps an element in view, if a selector is given.
func (w pageTour) checkAt(name, selector string) {
	w.t.Helper()
	if found := w.Eval(repeatedIDs); found != "" {
		w.t.Errorf("%s repeats the ids %s", name, found)
	}
	w.Do(chromedp.Evaluate[chromedp.Void](w.axe))
	folder := os.Getenv("IMG2WEB_TEST_SCREENSHOTS")
	for _, look := range looks {
		if look.onlyForPictures && folder == "" {
			continue
		}
		w.Emulate(look.width, look.height, look.scheme)
		w.Eval(fmt.Sprintf(`document.documentElement.style.fontSize = "%d%%"`, look.text))
		w.WaitFor(`document.getAnimations().some(a => a instanceof CSSTransition)`, "false")
		if selector != "" {
			w.Eval(fmt.Sprintf(`document.querySelector(%q).scrollIntoView()`, selector))
		}
		label := fmt.Sprintf("%s-%d-%s-%d", name, look.width, look.scheme, look.text)
		if look.forAxe && w.axe != "" {
			if found := w.Eval(axeViolations); found != "" {
				w.t.Errorf("%s: axe-core found:\n%s", label, found)
			}
		}
		if found := w.Eval(misfits + ".concat(" + brokenTabs + ")"); found != "" {
			w.t.Errorf("%s has no room for %s", label, found)
		}
		if folder != "" {
			w.WaitFor(picturesInViewLoaded, "true")
			testenv.Check(w.t, os.WriteFile(filepath.Join(folder, label+".png"), w.Screenshot(), 0o600))
		}
	}
}

func (w pageTour) visit(name, path string) {
	w.t.Helper()
	w.Open(path)
	w.WaitFor(picturesInViewLoaded, "true")
	if shift := w.Eval(layoutShift); shift != "0.00" {
		w.t.Errorf("%s has a layout shift of %s", name, shift)
	}
	w.check(name)
}

func TestWebDemoIsAccessibleAndSteadyOnEveryPage(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	demo := startDemo(t)
	tour := newTour(t, testenv.NewBrowser(t, demo.URL))
	own, others := demo.Get("/users/demo/posts").Posts()[0], demo.Get("/users/ridge-robot/posts").Posts()[1]

	tour.visit("front", "/")
	tour.visit("sign-up", "/app/sign-up")
	tour.visit("not-found", "/@nobody")
	tour.Open("/app/sign-in")
	tour.Type("[name=login]", "demo")
	tour.Type("[name=password]", "not the password")
	tour.Tap(".door button")
	tour.WaitForText(".problem", "The login or password is wrong.")
	tour.check("sign-in")
	tour.Reload()
	sendCredentials(tour.Tab, "demo", demo.password)
	tour.visit("feed", "/")
	var session struct{ Token string }
	demo.Do(http.MethodPost, "/login", "login", "tide-machine", "password", demo.password).Want(http.StatusOK).Decode(&session)
	demo.With("Authorization", "Bearer "+session.Token).Upload(demo.Get(own.Images[0].URL).Body).Want(http.StatusOK)
	tour.WaitForText(".news", "1 new post")
	tour.checkAt("feed-notice", ".post:has(.carousel)")
	tour.visit("demo-notifications", "/app/notifications")
	tour.visit("search", "/app/search?q=ti")
	tour.visit("tag", "/app/tags/mountains")
	tour.visit("likes", "/app"+others.Path()+"/likes")
	tour.visit("people", "/app/people")
	tour.visit("profile", "/@ridge-robot")
	tour.visit("followers", "/app/people/ridge-robot/followers")
	tour.visit("post", pageOf(others))
	tour.Tap(".gallery .frame")
	tour.check("viewer")
	tour.Open(pageOf(own) + "?done=saved")
	tour.Tap(`.confirm:has(+ [action$="/delete"]) button`)
	tour.check("own-post")
	tour.visit("edit", "/app"+own.Path()+"/edit")
	tour.visit("settings", "/app/settings")
	tour.Open("/app/people/orbit-bot/subscriptions")
	tour.Tap(`.confirm:has(+ [action$="/suspend"]) button`)
	tour.Follow(":popover-open .destructive")
	tour.check("suspended")
	tour.visit("activity", "/app/admin")
	tour.visit("compose", "/app/new")
	tour.Choose(".dropzone input", demo.Get(own.Images[0].URL).Body, demo.Get(others.Images[0].URL).Body)
	tour.check("compose-filled")

	tour.Browser = testenv.NewBrowser(t, demo.URL)
	signUp(tour.Tab, "newcomer")
	tour.check("empty-feed")
	tour.visit("empty-profile", "/@newcomer")

	testenv.Check(t, demo.Stop())
	if left, err := os.ReadDir(demo.temporary); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v behind (error: %v)", left, err)
	}
}
