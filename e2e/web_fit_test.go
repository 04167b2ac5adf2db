package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// widest is one word of the widest letter.
func widest(length int) string { return strings.Repeat("W", length) }

func TestWebFitsTheLongestNamesAndTexts(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway", "--mastodon-api", "on", "--feed-cache", "off", "--site-name", widest(40))
	login := func(last string) string { return strings.Repeat("w", blog.MaxLoginLength-1) + last }
	admin := site.admin(login("a"))
	author, asker, blocked := site.SignUp(login("b")), site.SignUp(login("c")), site.SignUp(login("d"))
	for _, member := range []*testenv.Client{admin, author, asker, blocked} {
		member.Do(http.MethodPatch, "/users/"+member.Login, "display_name", widest(blog.MaxDisplayNameLength), "bio", widest(blog.MaxBioLength)).Want(http.StatusOK)
	}
	tag := widest(blog.MaxTagLength)
	caption := "#" + tag + " @" + admin.Login + " "
	caption += widest(blog.MaxCaptionLength - len(caption))
	post := author.Upload(testenv.Noise(0, 400, 300), "caption", caption, "alt", widest(blog.MaxAltLength)).Post()
	covered := admin.Upload(testenv.Noise(1, 400, 300), "caption", caption, "warning", widest(blog.MaxWarningLength), "visibility", "followers").Post()
	comment := asker.Comment(post, widest(blog.MaxCommentLength))
	asker.Like(post)
	author.Subscribe(admin.Login)
	admin.Subscribe(author.Login)
	admin.Connect(site.RegisterApp(widest(60)), "read")
	admin.Do(http.MethodPatch, "/users/"+admin.Login, "private", "true").Want(http.StatusOK)
	asker.Do(http.MethodPost, "/subscribe", "username", admin.Login)
	sendForm(admin, "/app/people/"+blocked.Login+"/block")
	for range 2 {
		report(asker, author.Login, "post", post.ID, "reason", widest(blog.MaxReasonLength))
		report(author, asker.Login, "post_login", author.Login, "post", post.ID, "comment", comment)
	}
	report(author, asker.Login)

	tour := pageTour{Browser: site.browserOf(admin), t: t}
	for _, page := range []struct{ name, path, question string }{
		{"feed", "/", ""},
		{"tag", "/app/tags/" + tag, ""},
		{"search", "/app/search?q=w", ""},
		{"people", "/app/people", ""},
		{"notifications", "/app/notifications", ""},
		{"post", pageOf(post), opener(comment + "/delete")},
		{"covered", pageOf(covered), ""},
		{"edit", "/app" + covered.Path() + "/edit", ""},
		{"likes", "/app" + post.Path() + "/likes", ""},
		{"profile", "/@" + asker.Login, opener("/suspend")},
		{"followers", "/app/people/" + admin.Login + "/followers", ""},
		{"report", "/app/people/" + author.Login + "/report", ""},
		{"settings", "/app/settings", goPublic},
		{"requests", "/app/requests", ""},
		{"blocks", "/app/blocks", ""},
		{"members", "/app/admin/members", opener("/suspend")},
		{"reports", "/app/admin/reports", opener("/suspend")},
	} {
		tour.visit("longest-"+page.name, page.path)
		if page.question != "" {
			tour.Tap(page.question)
			tour.WaitFor(countOf(confirmButton), "1")
			tour.check("longest-" + page.name + "-question")
		}
	}
}
