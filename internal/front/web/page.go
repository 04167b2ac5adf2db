package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
)

// Pictures may be blobs, for previews, and data URLs, for placeholders.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates
var templateFiles embed.FS

// templates has a set for each file in templates/pages, which defines "main" for the layout.
var templates = parseTemplates()

var templateFuncs = template.FuncMap{"asset": assetPath, "random": rand.Text, "plural": plural, "number": number}

func number(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string { return number(n) + " " + english.PluralWord(n, noun, "") }

func parseTemplates() map[string]*template.Template {
	common := template.Must(template.New("layout.html").Funcs(templateFuncs).ParseFS(templateFiles, "templates/*.html"))
	files, _ := fs.Glob(templateFiles, "templates/pages/*.html") // Only a malformed pattern fails.
	sets := map[string]*template.Template{}
	for _, file := range files {
		sets[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(common.Clone()).ParseFS(templateFiles, file))
	}
	addSections(sets["settings"], "templates/settings/*.html")
	return sets
}

// addSections defines "sections" as all the files that match, in the order of their names.
func addSections(set *template.Template, pattern string) {
	files, _ := fs.Glob(templateFiles, pattern) // Only a malformed pattern fails.
	var calls strings.Builder
	for _, file := range files {
		fmt.Fprintf(&calls, "{{template %q .}}", path.Base(file))
	}
	template.Must(template.Must(set.ParseFS(templateFiles, pattern)).New("sections").Parse(calls.String()))
}

// page is what a handler has to show.
type page struct {
	Template, Title string
	// Section is the entry of the navigation that the page belongs to, if any.
	Section string
	Preview *linkPreview
	Atom    string
	Problem string
	// Remedy, if set, follows the Problem.
	Remedy *link
	// FormScheme, if set, is that of an address outside the site to which the page's form may lead.
	FormScheme string
	Data       any
}

// policy names the FormScheme, since browsers hold the redirect after a form to form-action too.
func (p page) policy(imageURL string) string {
	policy := contentSecurityPolicy
	if imageURL != "" {
		policy = strings.Replace(policy, "img-src 'self'", "img-src 'self' "+imageURL+"/", 1)
	}
	if p.FormScheme != "" {
		policy = strings.Replace(policy, "form-action 'self'", "form-action 'self' "+p.FormScheme+":", 1)
	}
	return policy
}

type link struct{ Path, Label string }

// linkPreview is what other sites show for a link to the page. Its URLs are absolute.
type linkPreview struct {
	URL, Description string
	Image, ImageAlt  string
	Width, Height    int
}

// illustrate leaves out a covered picture, since no other site would cover it.
func (l *linkPreview) illustrate(origin string, post card) {
	if first := post.First(); !post.IsCovered() {
		l.Image, l.ImageAlt, l.Width, l.Height = first.FullURL(origin), first.Alt, first.Full.Width, first.Full.Height
	}
}

// frame is a page and what surrounds it.
type frame struct {
	page
	visit
	h *handler
	r *route.Request

	SiteName, Confirmation string
	// Unread is the mark on the caller's notifications, if any.
	Unread string
	// Queues is zero for all but a moderator.
	Queues queues

	Gateway, MembersOnly, SignupClosed, ByApproval, HasReview bool
}

// Visit is for the templates that take one.
func (f frame) Visit() visit { return f.visit }

// show serves the page that build returns.
func (h *handler) show(build func(*route.Request) (page, error)) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		built, err := build(r)
		if err != nil {
			return err
		}
		return h.render(w, r, http.StatusOK, built)
	}
}

func (h *handler) render(w http.ResponseWriter, r *route.Request, status int, shown page) error {
	whole := frame{
		page:         shown,
		visit:        h.visitOf(r),
		h:            h,
		r:            r,
		SiteName:     h.SiteName,
		Confirmation: confirmations[r.Params.Word(doneParam)],
		Gateway:      h.Gateway,
		MembersOnly:  h.MembersOnly,
		SignupClosed: h.Signup == account.SignupClosed,
		ByApproval:   h.Signup == account.SignupByApproval,
		HasReview:    h.Review != post.ReviewOff,
	}
	if isSignedIn(r) && status < http.StatusInternalServerError {
		// A page is better without its marks than not at all.
		whole.Unread, _ = h.unreadLabel(r)
		if r.Caller.Moderates() {
			whole.Queues = h.queuesOf(r)
		}
	}
	var body bytes.Buffer
	if err := templates[shown.Template].Execute(&body, whole); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", shown.policy(h.ImageURL))
	// Back must not show a page as it was, least of all to the next person at the browser.
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // It fails only if the client has left.
	return nil
}
