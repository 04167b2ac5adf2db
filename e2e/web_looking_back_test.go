package e2e_test

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebAFamilyLooksBackAndMakesAnAlbumTogether(t *testing.T) {
	site := startWebSite(t, "--visibility", "members", "--home", "everyone")
	browser, ada := site.member("ada")
	bobs, bob := site.member("bob")
	tour := newTour(t, browser)
	postAt := func(author *testenv.Client, seed int, caption, at string) testenv.Post {
		return author.Upload(testenv.Photo(t, seed, 640, 480), "caption", caption, "posted_at", at).Post()
	}
	summer, beach := postAt(bob, 1, "Ana’s birthday", "2015-07-31T12:00:00Z"), postAt(ada, 2, "The beach", "2015-08-01T12:00:00Z")
	memory := postAt(bob, 3, "Back then", time.Now().UTC().AddDate(-4, 0, 0).Format(time.RFC3339))

	tour.Open("/")
	tour.WaitFor(countOf("article"), "3")
	tour.Tap(".jump summary")
	tour.Eval(`document.querySelector("[name=month]").value = 7, document.querySelector("[name=year]").value = 2015`)
	tour.Follow(".jump button")
	tour.WaitFor(`[...document.querySelectorAll("article")].map(post => post.id)`, summer.ID)
	tour.check("jumped")
	tour.SetZone("UTC")
	tour.Follow("[data-today]")
	tour.WaitForText(".year:has(#tile-"+memory.ID+") h2", "4 years ago")
	tour.check("memories")
	tour.visit("search-posts", "/app/search?q=BIRTHDAY")
	tour.WaitFor(`[...document.querySelectorAll(".grid .tile")].map(tile => tile.id)`, "tile-"+summer.ID)

	add := func(browser *testenv.Browser, post testenv.Post) {
		browser.Follow(`main [href$="/add"]`)
		browser.Tap("#pick-" + post.ID)
		newTour(t, browser).check("album-add")
		browser.Follow("#chosen .strong")
	}
	tour.Open("/@ada")
	tour.Follow(`[href$="/albums"]`)
	tour.Type("[name=title]", "Summer <2015>")
	tour.Tap("[name=shared]")
	tour.Follow(".album-form .primary")
	add(browser, beach)
	bobs.Open("/app/people/ada/albums")
	newTour(t, bobs).check("albums")
	bobs.Follow(".shelf a")
	add(bobs, summer)
	tour.Reload()
	tour.WaitForText("h1", "Summer <2015>")
	tour.WaitFor(countOf(".grid .tile"), "2")
	tour.check("album")
	tour.Follow(`main [href$="/remove"]`)
	tour.Tap("#pick-" + summer.ID)
	tour.Follow("#chosen .strong")
	tour.WaitFor(countOf(".grid .tile"), "1")
	wantQuietConsole(t, browser, bobs)
}
