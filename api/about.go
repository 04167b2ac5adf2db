package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/about"
)

func (h *handler) getAbout(w http.ResponseWriter, r *route.Request) error {
	page, err := h.About.Get(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, page)
}

func (h *handler) setAbout(w http.ResponseWriter, r *route.Request) error {
	edit := about.Edit{About: r.Params.Optional("about"), Rules: r.Params.Optional("rules"), Contact: r.Params.Optional("contact")}
	return noContent(w, h.About.Set(r.Context(), r.Caller, edit))
}

const (
	robotsOfMembers = "User-agent: *\nDisallow: /"
	// Profiles, posts and pictures may be indexed, but no search, form or JSON.
	robotsOfPublic = `User-agent: *
Allow: /app/about
Allow: /app/assets/
Allow: /app/everyone
Disallow: /app/
Disallow: /api/
Disallow: /oauth/
Disallow: /search
Disallow: /*?q=`
)

func (h *handler) robots(w http.ResponseWriter, _ *route.Request) error {
	if h.MembersOnly {
		return writeText(w, http.StatusOK, robotsOfMembers)
	}
	return writeText(w, http.StatusOK, robotsOfPublic)
}
