package servers

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/markup"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/federation"
)

// pathRef returns the person, and any post, of a path. The site itself has no login.
func (h *handler) pathRef(r *route.Request) (ref blog.PostRef, err error) {
	if r.PathText("id") != "" {
		id, err := r.PathID("id")
		if err != nil {
			return ref, err
		}
		ref.ID = blog.PostID(id)
	}
	if r.PathText("login") != "" {
		ref.Author, err = r.PathLogin()
	} else {
		ref.Author, err = h.Federation.LoginOf(r.Context(), r.PathText("number"))
	}
	return ref, err
}

// write sends a browser to a page instead, if there is one.
func write(w http.ResponseWriter, r *route.Request, ref blog.PostRef, find func() (activitypub.Object, error)) error {
	w.Header().Set("Vary", "Accept, Signature")
	if ref.Author != "" && !wantsDocument(r.Request) && strings.Contains(r.Header.Get("Accept"), "text/html") {
		page := markup.Site(r.Origin()).ProfileURL(ref.Author)
		if !ref.ID.IsZero() {
			page = markup.Site(r.Origin()).PostURL(ref)
		}
		http.Redirect(w, r.Request, page, http.StatusSeeOther)
		return nil
	}
	document, err := find()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", activitypub.ContentType)
	return route.Observe(w).WriteWhole(document.Encode())
}

// actor reads no signature, so that a server can always get the key with which to check one of the site's.
func (h *handler) actor(w http.ResponseWriter, r *route.Request) error {
	ref, err := h.pathRef(r)
	if err != nil {
		return err
	}
	return write(w, r, ref, func() (activitypub.Object, error) { return h.Federation.Actor(r.Context(), ref.Author) })
}

// document serves what depends on who signed the request. One whose signature is missing or wrong is a stranger's.
func (h *handler) document(find func(r *route.Request, viewer blog.User, ref blog.PostRef) (activitypub.Object, error)) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		ref, err := h.pathRef(r)
		if err != nil {
			return err
		}
		signature, _ := activitypub.ReadSignature(r.Request, h.Federation.Host(), nil)
		viewer, err := h.Federation.Viewer(r.Context(), signature)
		if err != nil {
			return err
		}
		return write(w, r, ref, func() (activitypub.Object, error) { return find(r, viewer, ref) })
	}
}

func (h *handler) people(r *route.Request, viewer blog.User, ref blog.PostRef) (activitypub.Object, error) {
	return h.Federation.People(r.Context(), viewer, ref.Author, r.PathText("list"))
}

func (h *handler) outbox(r *route.Request, viewer blog.User, ref blog.PostRef) (activitypub.Object, error) {
	return h.Federation.Outbox(r.Context(), viewer, ref.Author)
}

func (h *handler) outboxPage(r *route.Request, viewer blog.User, ref blog.PostRef) (_ activitypub.Object, err error) {
	var before blog.ID
	if r.PathText("page") != "first" {
		if before, err = r.PathID("page"); err != nil {
			return nil, err
		}
	}
	return h.Federation.OutboxPage(r.Context(), viewer, ref.Author, blog.PostID(before))
}

func (h *handler) post(r *route.Request, viewer blog.User, ref blog.PostRef) (activitypub.Object, error) {
	edition, _ := strconv.ParseInt(r.PathText("edition"), 10, 64) // The first has none.
	if r.PathText("login") != "" {
		edition = federation.AnyEdition
	}
	return h.Federation.Post(r.Context(), viewer, ref, edition)
}

func (h *handler) comment(r *route.Request, viewer blog.User, ref blog.PostRef) (activitypub.Object, error) {
	id, err := r.PathID("comment")
	if err != nil {
		return nil, err
	}
	return h.Federation.Comment(r.Context(), viewer, ref, id)
}
