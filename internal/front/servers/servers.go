// Package servers is the front for other ActivityPub servers.
package servers

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/federation"
)

type handler struct{ front.Config }

// Routes returns none unless the site federates.
func Routes(config front.Config) []route.Route {
	if config.Federation == nil {
		return nil
	}
	h := &handler{config}
	const user, post = "/ap/users/{number}", "/ap/posts/{number}/{id}"
	routes := []route.Route{
		{Method: "POST", Path: "/ap/inbox", Handle: h.inbox},
		{Method: "POST", Path: user + "/inbox", Handle: h.inbox},
		{Method: "GET", Path: "/.well-known/webfinger", Handle: h.finger},
		{Method: "GET", Path: "/.well-known/host-meta", Handle: hostMeta},
		{Method: "GET", Path: user, Handle: h.actor},
		{Method: "GET", Path: user + "/{list:followers|following}", Handle: h.document(h.people)},
		{Method: "GET", Path: user + "/outbox", Handle: h.document(h.outbox)},
		{Method: "GET", Path: user + "/outbox/{page}", Handle: h.document(h.outboxPage)},
		{Method: "GET", Path: post, Handle: h.document(h.post)},
		{Method: "GET", Path: post + "/{edition:[0-9]+}", Handle: h.document(h.post)},
		{Method: "GET", Path: "/ap/comments/{number}/{id}/{comment}", Handle: h.document(h.comment)},
		{Method: "GET", Path: "/ap/files/{number}/{id}/{n}/{token}", Handle: h.picture},
		{Method: "GET", Path: pagesPath + "{login}", Handle: h.actor},
		{Method: "GET", Path: pagesPath + "{login}/{id}", Handle: h.document(h.post)},
	}
	for i := range routes {
		routes[i].Access, routes[i].Class, routes[i].Admit = route.Anyone, ratelimit.Read, admit
	}
	return routes
}

// admit looks at no token, cookie or gateway's header, since a server has only its signature.
func admit(w http.ResponseWriter, r *route.Request, served *route.Route) error {
	return r.Limit(w, served.Class)
}

// pagesPath is where Middleware sends a server that asks for a page.
const pagesPath = "/ap/@"

// Middleware lets the pages of people and posts answer a server too, since people paste those into their own.
func Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rest, isPage := strings.CutPrefix(r.URL.Path, "/@"); isPage {
			if w.Header().Add("Vary", "Accept"); wantsDocument(r) {
				r = r.Clone(r.Context())
				r.URL.Path, r.URL.RawPath = pagesPath+rest, ""
			}
		}
		next.ServeHTTP(w, r)
	})
}

func wantsDocument(r *http.Request) bool {
	accept := r.Header.Get("Accept")
	return strings.Contains(accept, activitypub.ContentType) || strings.Contains(accept, "application/ld+json")
}

func (h *handler) inbox(w http.ResponseWriter, r *route.Request) error {
	paced, err := form.Paced(w, r.Request, activitypub.MaxActivityBytes)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(paced)
	if err != nil {
		return err
	}
	signature, err := activitypub.ReadSignature(r.Request, h.Federation.Host(), body)
	if err != nil {
		return blog.Errorf(blog.Unauthenticated, "the request is not signed as it must be: %s", err.Error())
	}
	if err := h.Federation.Receive(r.Context(), signature, body); err != nil {
		return err
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}

func (h *handler) finger(w http.ResponseWriter, r *route.Request) error {
	described, err := h.Federation.Finger(r.Context(), r.URL.Query().Get("resource"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/jrd+json")
	return json.NewEncoder(w).Encode(described)
}

func hostMeta(w http.ResponseWriter, r *route.Request) error {
	w.Header().Set("Content-Type", "application/xrd+xml")
	_, err := fmt.Fprintf(w, `<?xml version="1.0" encoding="UTF-8"?>
<XRD xmlns="http://docs.oasis-open.org/ns/xri/xrd-1.0"><Link rel="lrdd" template="%s/.well-known/webfinger?resource={uri}"/></XRD>
`, html.EscapeString(r.Origin()))
	return err
}

// picture sends the one size that servers are given.
func (h *handler) picture(w http.ResponseWriter, r *route.Request) error {
	ref, err := h.pathRef(r)
	if err != nil {
		return err
	}
	token, _, _ := strings.Cut(r.PathText("token"), ".")
	picture := federation.Picture{Post: ref, Position: r.PathIndex("n")}
	seen, err := h.Federation.Open(r.Context(), picture, token)
	if err != nil {
		return err
	}
	rendition, _ := seen.Images[picture.Position].ForServers()
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	return h.Posts.Send(r.Context(), seen.Post, blog.FileID{Position: picture.Position, Rendition: rendition}, func(data []byte) {
		if seen.IsPublic {
			w.Header().Set("Cache-Control", "public, max-age=3600")
		}
		w.Header().Set("Content-Type", http.DetectContentType(data))
		_ = route.Observe(w).WriteWhole(data) // It fails only if the client has gone.
	})
}
