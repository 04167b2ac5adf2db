package e2e_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/img2web/img2web/internal/testenv"
)

const scrollToEnd = `scrollTo(0, document.body.scrollHeight)`

// longFeed has 60 posts, in the order of the feed.
func longFeed(author *testenv.Client) (posts []testenv.Post) {
	for i := range 60 {
		posts = append(posts, author.Publish(strconv.Itoa(i)))
	}
	slices.Reverse(posts)
	return posts
}

// leaveFeedAt scrolls to a post and opens it. It returns an expression for whether the feed shows that place.
func leaveFeedAt(browser *testenv.Browser, post testenv.Post) (isBack string) {
	selector := `[id="` + post.ID + `"]`
	top := `Math.round(document.querySelector('` + selector + `')?.getBoundingClientRect().top)`
	browser.Open("/")
	browser.WaitFor(`(`+scrollToEnd+`, `+countOf(selector)+`)`, "1")
	browser.Eval(`document.querySelector('` + selector + `').scrollIntoView({block: "center"})`)
	place := browser.Eval(top)
	browser.Follow(selector + " time")
	return top + " == " + place + ` && getComputedStyle(document.querySelector("main")).opacity == 1`
}

func onOlderPages(fault lineFault) lineFault {
	return func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if r.URL.Query().Has("before") {
			fault(w, r, site)
		} else {
			working(w, r, site)
		}
	}
}

func TestWebBackShowsThePlaceBeforeThePagesAboveIt(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	posts := longFeed(ada)
	isBack := leaveFeedAt(browser, posts[45])
	arrive := make(chan struct{})
	mend := sync.OnceFunc(func() { close(arrive) })
	defer mend()
	site.setFault(onOlderPages(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if r.URL.Query().Get("before") == posts[19].ID {
			<-arrive
		}
		working(w, r, site)
	}))
	browser.Back()
	browser.WaitFor(isBack+" && "+countOf(".toast")+" == 0", "true")
	mend()
	var captions []string
	for _, post := range posts[:50] {
		captions = append(captions, post.Caption)
	}
	browser.WaitFor(shownCaptions+`.startsWith("`+strings.Join(captions, " ")+`") && `+countOf(".gap")+" == 0", "true")
	browser.WaitFor(isBack, "true")
}

func TestWebBackSaysThatItFailedAndTriesAgain(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	posts := longFeed(ada)
	isBack := leaveFeedAt(browser, posts[45])
	site.setFault(onOlderPages(offline))
	browser.Back()
	browser.WaitForText(".toast", "The rest of this list did not load. Trying again…")
	site.setFault(nil)
	browser.WaitFor(isBack+" && "+countOf(".toast")+" == 0", "true")
}

func TestWebScrollingResumesWithTheNetwork(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	for range 15 {
		ada.Publish("")
	}
	failed := make(chan struct{})
	fail := sync.OnceFunc(func() { close(failed) })
	site.setFault(onOlderPages(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusBadGateway)
		fail()
	}))
	browser.Open("/")
	browser.Eval(scrollToEnd)
	<-failed
	site.setFault(nil)
	browser.WaitFor(countOf(".post")+` + " " + `+countOf(".toast"), "15 0")
}

func TestWebTabGoesOnFromWhereThePageWasLeft(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	posts := longFeed(ada)
	isBack := leaveFeedAt(browser, posts[25])
	browser.Back()
	browser.WaitFor(isBack, "true")
	browser.Do(chromedp.KeyEvent(kb.Tab))
	browser.WaitFor(`document.activeElement.matches('[id="`+posts[25].ID+`"] .frame')`, "true")

	browser.Open("/app/settings")
	browser.Follow(`[href="/app/blocks"]`)
	browser.Back()
	browser.Do(chromedp.KeyEvent(kb.Tab))
	browser.WaitFor(`document.activeElement.textContent`, "Muted")
}

func TestWebFoldsALongCaptionInAFeed(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	ada.Publish("short")
	ada.Publish(strings.Repeat("line\n", 30))
	long := ada.Publish(strings.Repeat("many words ", 200))
	const areLow = `[...document.querySelectorAll(".caption")].map(caption => caption.clientHeight < 100)`
	browser.DisableScripts()
	browser.Open("/")
	browser.WaitFor(areLow+` + " " + `+countOf(".unfold"), "true,true,true 2")
	browser.Tap(".unfold summary")
	browser.WaitFor(areLow, "false,true,true")
	browser.Open(pageOf(long))
	browser.WaitFor(areLow, "false")
}
