package api

import (
	"cmp"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) discoveryRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/everyone", Access: viewer, Class: read, Handle: h.everyone},
		{Method: "GET", Path: "/tags/{tag}", Access: viewer, Class: read, HasPage: true, Handle: h.tagged},
		{Method: "GET", Path: "/search", Access: viewer, Class: read, Handle: h.search},
	}
}

func (h *handler) everyone(w http.ResponseWriter, r *route.Request) error {
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Everyone(r.Context(), r.Caller, query)
	})
}

func (h *handler) tagged(w http.ResponseWriter, r *route.Request) error {
	tag, err := blog.ParseTag(r.PathText("tag"))
	if err != nil {
		return err
	}
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Tagged(r.Context(), r.Caller, query, tag)
	})
}

const defaultSearchLimit = 20

type foundJSON struct {
	Users []profileJSON `json:"users"`
	Tags  []blog.Tag    `json:"tags"`
}

func (h *handler) search(w http.ResponseWriter, r *route.Request) error {
	q, err := r.Params.Required("q")
	if err != nil {
		return err
	}
	limit, err := r.Params.Number("limit", defaultSearchLimit, 1, blog.MaxPageLimit)
	if err != nil {
		return err
	}
	named, err := h.Fetch(r, q)
	if err != nil {
		return err
	}
	found, err := h.Discovery.Search(r.Context(), r.Caller, cmp.Or(string(named.Author), q), limit)
	if err != nil {
		return err
	}
	profiles, err := h.profilesOf(r, found.People...)
	if err != nil {
		return err
	}
	tags := make([]blog.Tag, len(found.Tags))
	for i, tag := range found.Tags {
		tags[i] = tag.Tag
	}
	return writeJSON(w, http.StatusOK, foundJSON{Users: profiles, Tags: tags})
}
