package e2e_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// allWords is what a page shows or reads out, apart from commands and addresses.
const allWords = `(page => {
	page.querySelectorAll("code, .address, script, [name=language]").forEach(element => element.remove());
	const labels = [...page.querySelectorAll("*")].flatMap(element => ["aria-label", "placeholder", "title", "alt"].map(name => element.getAttribute(name) ?? ""));
	page.querySelectorAll("*").forEach(element => element.append(" "));
	return [document.title, page.textContent, ...labels].join(" ");
})(document.body.cloneNode(true))`

var (
	// names are the same in every language. The rest are the tour's own address and file.
	names = regexp.MustCompile(`img2web|Mastodon|Instagram|Google|iCloud|iPhone|JSON|[Zz]ip|tgz|Atom|UTC|QR|ISO|f/\d|http\S+|\S+\.(png|jpg)|JPEG|PNG|GIF|WebP|HEIC|AVIF|BMP|TIFF|MP4|MOV|WebM`)
	// All that the tour's people write is Cyrillic. So in Russian any Latin word is English, and in German these are.
	englishIn = map[string]*regexp.Regexp{
		"ru": regexp.MustCompile(`[A-Za-z]{2,}`),
		"de": regexp.MustCompile(`(?i)(^|\s)(the|your?|and|of|to|is|are|this|it|for|with|not?|posts?|pictures?|ago|by|from|at|more|save|delete|cancel|now)[\s.,]`),
	}
)

func TestWebTourFindsNoEnglishInGermanOrRussian(t *testing.T) {
	for language, english := range englishIn {
		t.Run(language, func(t *testing.T) {
			site := startWebSite(t, "--language", language, "--site-name", "Семья", "--signup", "open", "--quota", "1GiB")
			boss, bob, eve := site.admin("аня"), site.SignUp("борис"), site.SignUp("юля")
			own := boss.Upload(testenv.Photo(t, 1, 640, 480, "-Model=Зенит", "-DateTimeOriginal=2020:05:03 10:00:00"), "caption", "Море #лето").Post()
			others := bob.Upload(testenv.Picture(2), "posted_at", time.Now().UTC().AddDate(-4, 0, 0).Format(time.RFC3339), "sensitive", "true").Post()
			boss.Subscribe("борис")
			boss.Do("DELETE", boss.Publish("Ой").Path()).Want(204)
			album := "/app" + boss.Album("Лето", own)
			for _, fan := range []*testenv.Client{bob, eve} {
				fan.Subscribe("аня")
				fan.Like(own)
			}
			bob.Comment(own, "Красиво")
			eve.Do("POST", "/reports", "username", "борис", "post", others.ID).Want(201)
			boss.Do("PUT", "/users/юля/role", "role", "moderator").Want(204)
			boss.Do("PATCH", "/users/аня", "private", "true").Want(200)
			app := site.RegisterApp("Телефон")
			boss.Connect(app, "read:statuses write:media push")

			tour := pageTour{Browser: site.stranger(), t: t}
			check := func(name string) {
				t.Helper()
				tour.check(language + "-" + strings.NewReplacer("/", "_", "?", "_").Replace(name))
				if found := english.FindAllString(names.ReplaceAllString(tour.Eval(allWords), ""), -1); found != nil {
					t.Errorf("%s has the English words %q", name, found)
				}
			}
			visit := func(paths ...string) {
				t.Helper()
				for _, path := range paths {
					tour.Open(path)
					check(path[:min(len(path), 40)])
				}
			}
			// The site's language is for a browser that asks for none that it speaks.
			tour.SetHeader("Accept-Language", "fr")
			visit("/", "/app/about", "/app/sign-up", "/@никто", "/@аня", "/app/reset?code=1", "/app/sign-in")
			tour.Type("[name=login]", "аня")
			tour.Type("[name=password]", "не тот пароль")
			tour.Tap(".door button")
			tour.WaitFor(countOf(".problem:not(:empty)"), "1")
			check("wrong-password")

			// A member's own comes before their browser's.
			boss.Do("PATCH", "/users/аня", "language", language).Want(200)
			tour.Browser = site.browserOf(boss)
			visit("/", "/?year=2001", "/app/memories", "/app/everyone", "/app/people", "/app/search?q=море", "/app/tags/лето", "/app/notifications",
				"/@аня", "/@борис", "/app/people/аня/followers", pageOf(own)+"?done=saved", pageOf(others), "/app"+own.Path()+"/edit", "/app"+own.Path()+"/likes",
				"/app/people/борис/report", "/app/people/аня/albums", album, album+"/add", "/app/settings", "/app/trash", "/app/imports", "/app/requests",
				"/app/admin", "/app/admin/reports", "/app/admin/review", "/app/admin/applicants", "/app/admin/members", "/app/admin/members/борис",
				"/app/admin/about", "/app/admin/audit", "/oauth/authorize?scope=read+write&client_id="+app.ID, "/app/admin/invites")
			tour.Follow("main .primary")
			check("invitation")
			visit("/app/new")
			tour.Choose(".dropzone input", testenv.Picture(3), []byte("not a picture"))
			tour.WaitFor(countOf(".attachment.refused"), "1")
			tour.Tap(".composer .primary")
			check("refused-picture")
		})
	}
}
