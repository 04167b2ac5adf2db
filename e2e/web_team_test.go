package e2e_test

import (
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebAnApplicantGoesThroughApprovalReviewAReportAndTheLog(t *testing.T) {
	site := startWebSite(t, "--signup", "approval", "--review", "new")
	key := keyOf(t, site.Server, []string{"--data", site.data})
	for _, login := range []string{"boss", "warden", "bob"} {
		key.Do("POST", "/users", "login", login, "password", testenv.Password).Want(http.StatusCreated)
	}
	key.Do("PUT", "/users/boss/role", "role", "admin").Want(http.StatusNoContent)
	for _, login := range []string{"spam1", "spam2"} {
		site.Do("POST", "/users", "login", login, "password", testenv.Password, "reason", "Cheap watches").Want(http.StatusAccepted)
	}
	onPhone := func(browser *testenv.Browser) pageTour {
		browser.Emulate(390, 720, "light")
		return newTour(t, browser)
	}
	boss, warden, bob, zoe := onPhone(site.browserOf(site.SignIn("boss"))), onPhone(site.browserOf(site.SignIn("warden"))), onPhone(site.browserOf(site.SignIn("bob"))), onPhone(site.stranger())
	confirm := func(tour pageTour, button string) {
		tour.Tap(`.confirm:has(+ [popover] [value=` + button + `]) button`)
		tour.Tap(":popover-open .destructive")
	}

	boss.Open("/app/admin/about")
	boss.Type("[name=rules]", "Your own pictures only")
	boss.Follow("main .primary")
	boss.Open("/app/admin/members")
	boss.Tap("#member-warden [name=chosen]")
	confirm(boss, "moderator")
	boss.WaitForText("#member-warden .badge", "Moderator")
	boss.check("members-ticked")

	zoe.Open("/app/sign-up")
	zoe.WaitForText(".rules", "Your own pictures only")
	zoe.Type("[name=reason]", "I photograph <birds>")
	zoe.check("apply")
	sendCredentials(zoe.Tab, "zoe", testenv.Password)
	zoe.WaitForText(".toast", "Thank you. Once a moderator has approved your account, you can sign in.")
	zoe.check("about")

	warden.Open("/")
	warden.WaitForText(".tools .waiting", "3 waiting")
	warden.Follow(`.tools [href="/app/admin"]`)
	warden.WaitForText(".applicant:last-child .written", "I photograph <birds>")
	warden.check("applicants")
	warden.Tap("[value=zoe]")
	warden.Tap("[value=admit]")
	warden.WaitFor(countOf(".applicant"), "2")
	warden.Tap("[data-choose-all]")
	confirm(warden, "decline")
	warden.WaitForText(".empty h2", "Nobody is waiting")

	zoe.Open("/app/sign-in")
	sendCredentials(zoe.Tab, "zoe", testenv.Password)
	zoe.Open("/app/new")
	zoe.Choose(".dropzone input", testenv.Picture(0))
	zoe.Type("[name=caption]", "A heron")
	zoe.Follow(".composer .primary")
	zoe.WaitForText(".post .badge", "In review")
	bob.Open("/app/everyone")
	bob.WaitFor(countOf("main img"), "0")

	warden.Open("/app/admin")
	warden.WaitForText(".held .written", "A heron")
	warden.check("review")
	warden.Tap(".held [name=chosen]")
	warden.Tap("[value=release]")
	warden.WaitForText(".empty h2", "No posts are waiting")

	bob.Open(pageOf(site.Get("/everyone").Posts()[0]))
	bob.Follow(`[href*="/report?post="]`)
	bob.Type("[name=reason]", "That is my heron")
	bob.Follow("main .primary")
	warden.Open("/app/admin")
	warden.Tap(`.confirm:has(+ [action$="/delete"]) button`)
	warden.Tap(":popover-open .destructive")
	warden.WaitFor(countOf(`[action$="/delete"]`), "0")
	warden.Tap(`[action$="/settle"] button`)
	warden.WaitForText(".empty h2", "No open reports")
	zoe.Open("/app/notifications")
	zoe.WaitForText(".deed a", "A moderator removed your post")
	wantQuietConsole(t, warden.Browser, zoe.Browser, bob.Browser)

	boss.visit("member", "/app/admin/members/zoe")
	boss.Type(`[action$="/delete"] [name=password]`, "not the password")
	boss.Tap(`[action$="/delete"] button`)
	boss.WaitForText(".problem:not(:empty)", "That is not your current password, so nothing was changed.")
	boss.Reload()
	boss.Type(`[action$="/delete"] [name=password]`, testenv.Password)
	boss.Follow(`[action$="/delete"] button`)
	boss.visit("log", "/app/admin/audit")
	boss.WaitFor(`[...document.querySelectorAll(".act > :first-child")].slice(0, 8).map(act => act.textContent).join("; ")`,
		"boss deleted @zoe; warden settled a report about @zoe; warden removed a post by @zoe; warden published a post by @zoe; "+
			"warden declined @spam2; warden declined @spam1; warden admitted @zoe; boss changed the role of @warden to moderator")
}
