package e2e_test

import (
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebFollowingAndRepostingSomeoneElsewhere(t *testing.T) {
	address, bob := testenv.FreeAddress(t), testenv.StartPeer(t, 2).Person("bob")
	public := "https://" + address
	site := startWebSite(t, "--federation", "on", "--public-url", public, "--allow-outgoing", "127.0.0.0/8")
	site.Kill()
	site.Env = trustingPeers(t)
	testenv.ServeTLS(t, address, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: site.Start().Address}))
	ada, cy := site.SignUp("ada"), site.SignUp("cy")
	cy.Subscribe("ada")
	testenv.Run(t, "user", "admin", "ada", "--data", site.data)
	onPhone := func(member *testenv.Client) pageTour {
		browser := site.browserOf(member)
		browser.Emulate(390, 720, "light")
		return newTour(t, browser)
	}
	tour, reader := onPhone(ada), onPhone(cy)

	tour.Open("/app/search?q=" + url.QueryEscape("@"+bob.Login))
	tour.Tap(".directory .subscribe button")
	testenv.Eventually(t, "the Follow", func() bool { return len(bob.Taken("Follow")) == 1 })
	tour.check("remote-search")
	bob.Send(public, bob.Activity("Accept", bob.Taken("Follow")[0])).Want(202)
	note := bob.Note("<p>From afar</p>")
	note["attachment"] = testenv.Object{"type": "Image", "name": "Noise", "url": bob.Put("/noise.png", "image/png", testenv.Noise(1, 400, 300))}
	bob.Send(public, bob.Activity("Create", note)).Want(202)
	testenv.Eventually(t, "the post", func() bool { return ada.Get("/feed").Captions() == "From afar" })

	tour.Open("/")
	tour.Tap(".repost button")
	tour.WaitFor(`document.querySelector(".repost button").ariaPressed`, "true")
	testenv.Eventually(t, "the Announce", func() bool { return len(bob.Taken("Announce")) == 1 })
	reader.Open("/")
	reader.WaitForText(".reposted", "Reposted by ada")
	reader.WaitFor(`performance.getEntriesByType("resource").every((entry) => entry.name.startsWith(location.origin))`, "true")
	reader.check("repost")

	tour.Open("/app/settings")
	tour.Choose("#servers [type=file]", []byte("Account address\n"+bob.Person("dee").Login))
	tour.check("servers-settings")
	tour.Tap("#servers [action$=follows] button")
	tour.WaitForText(".toast", "They are being asked, a few each second.")
	tour.Type("#servers [name=from]", bob.Login)
	tour.Tap("#servers [action$=alias] button")
	tour.WaitForText(".toast", "Your changes are saved.")
	testenv.Eventually(t, "the listed one's Follow", func() bool { return len(bob.Taken("Follow")) == 2 })

	cy.Get("/app/admin/domains").Want(403)
	cy.Do("POST", "/app/admin/domains", "host", "example.com", "policy", "block").Want(403)
	tour.Open("/app/admin/domains")
	tour.Type("[name=host]", bob.ID)
	tour.Tap("[value=block]")
	tour.WaitForText(".rows .badge", "Blocked")
	tour.check("domains")
	reader.Open("/")
	reader.WaitFor(countOf(".post"), "0")
}
