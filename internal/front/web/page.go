package web

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/words"
)

// Pictures may be blobs, for previews, and data URLs, for placeholders.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src 'self'; " +
	"connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// page is what a handler has to show.
type page struct {
	Template string
	Title    words.Text
	// Tab tells apart the pages that share a Template.
	Tab string
	// Section is the entry of the navigation that the page belongs to, if any.
	Section string
	Preview *linkPreview
	Atom    string
	Problem words.Text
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
		policy = strings.NewReplacer("img-src 'self'", "img-src 'self' "+imageURL+"/", "media-src 'self'", "media-src 'self' "+imageURL+"/").Replace(policy)
	}
	if p.FormScheme != "" {
		policy = strings.Replace(policy, "form-action 'self'", "form-action 'self' "+p.FormScheme+":", 1)
	}
	return policy
}

type link struct {
	Path  string
	Label words.Text
}

// linkPreview is what other sites show for a link to the page. Its URLs are absolute.
type linkPreview struct {
	URL             string
	Description     words.Text
	Image, ImageAlt string
	Width, Height   int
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

	SiteName     string
	Confirmation words.Text
	// Unread is the mark on the caller's notifications, if any.
	Unread string
	// Queues is zero for all but a moderator.
	Queues queues

	Gateway, MembersOnly, SignupClosed, ByApproval, HasReview, SharedHome bool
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
		Confirmation: confirmations[r.Params.Word(doneParam)].With(),
		Gateway:      h.Gateway,
		MembersOnly:  h.MembersOnly,
		SignupClosed: h.Signup == account.SignupClosed,
		ByApproval:   h.Signup == account.SignupByApproval,
		SharedHome:   h.Home.IsShared(),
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
	if err := templates[h.LanguageOf(r)]()[shown.Template].Execute(&body, whole); err != nil {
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
