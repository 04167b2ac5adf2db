package api

import (
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) trashRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/trash", Access: actor, Class: read, Scope: route.NoApp, Handle: h.listTrash},
		{Method: "DELETE", Path: "/trash", Access: actor, Class: write, Scope: route.NoApp, Handle: h.emptyTrash},
		{Method: "POST", Path: "/trash/{id}/restore", Access: actor, Class: write, Scope: route.NoApp, Handle: h.restoreTrashed},
		{Method: "DELETE", Path: "/trash/{id}", Access: actor, Class: write, Scope: route.NoApp, Handle: h.eraseTrashed},
	}
}

func (h *handler) listTrash(w http.ResponseWriter, r *route.Request) error {
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) { return h.Posts.Trash(r.Context(), r.Caller, query) })
}

// appendTrashed is appendPost for the post's author, who alone is given one that is in the trash.
func (h *handler) appendTrashed(dst []byte, post *blog.Post) []byte {
	dst = h.appendPost(dst, post, postStyle{query: "?" + route.TrashQuery, withDetails: true})
	return fmt.Appendf(dst, `,"deleted_at":%q,"expires_at":%q`, post.TrashedAt.Format(millisecondsUTC), h.Posts.ExpiryOf(post).Format(millisecondsUTC))
}

func (h *handler) emptyTrash(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Posts.EmptyTrash(r.Context(), r.Caller.Login))
}

func (h *handler) restoreTrashed(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	return noContent(w, h.Posts.Untrash(r.Context(), r.Caller, blog.PostID(id)))
}

func (h *handler) eraseTrashed(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	return noContent(w, h.Posts.EraseTrashed(r.Context(), r.Caller.Login, blog.PostID(id)))
}
