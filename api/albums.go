package api

import (
	"context"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/album"
)

func (h *handler) albumRoutes() []route.Route {
	const one, react = "/albums/{login}/{album}", ratelimit.React
	return []route.Route{
		{Method: "POST", Path: "/albums", Access: actor, Class: write, Handle: h.createAlbum},
		{Method: "GET", Path: "/users/{login}/albums", Access: viewer, Class: read, Handle: h.listAlbums},
		{Method: "GET", Path: one, Access: viewer, Class: read, Handle: onAlbum(h.getAlbum)},
		{Method: "PATCH", Path: one, Access: actor, Class: write, Handle: onAlbum(h.editAlbum)},
		{Method: "DELETE", Path: one, Access: actor, Class: write, ForAdmins: true, Handle: onAlbum(h.deleteAlbum)},
		{Method: "GET", Path: one + "/posts", Access: viewer, Class: read, Handle: onAlbum(h.albumPosts)},
		{Method: "PUT", Path: one + "/posts/{author}/{id}", Access: actor, Class: react, Handle: onAlbumPost(h.Albums.Add)},
		{Method: "DELETE", Path: one + "/posts/{author}/{id}", Access: actor, Class: react, Handle: onAlbumPost(h.Albums.Remove)},
	}
}

type albumJSON struct {
	ID     blog.ID    `json:"id"`
	Login  blog.Login `json:"login"`
	Title  string     `json:"title"`
	Shared bool       `json:"shared"`
}

func toAlbumJSON(a blog.Album) albumJSON {
	return albumJSON{ID: a.ID, Login: a.Owner, Title: a.Title, Shared: a.Shared}
}

func onAlbum(handle func(http.ResponseWriter, *route.Request, blog.AlbumRef) error) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		ref, err := r.PathAlbum()
		if err != nil {
			return err
		}
		return handle(w, r, ref)
	}
}

func onAlbumPost(act func(context.Context, blog.User, blog.AlbumRef, blog.PostRef) error) route.HandleFunc {
	return onAlbum(func(w http.ResponseWriter, r *route.Request, ref blog.AlbumRef) error {
		author, err := blog.NamedLogin(r.PathText("author"), blog.NotFound)
		if err != nil {
			return err
		}
		id, err := r.PathID("id")
		if err != nil {
			return err
		}
		return noContent(w, act(r.Context(), r.Caller, ref, blog.PostRef{Author: author, ID: blog.PostID(id)}))
	})
}

func (h *handler) createAlbum(w http.ResponseWriter, r *route.Request) error {
	shared, err := r.Params.Flag("shared")
	if err != nil {
		return err
	}
	made, err := h.Albums.Create(r.Context(), blog.Album{AlbumRef: blog.AlbumRef{Owner: r.Caller.Login}, Title: r.Params.Text("title"), Shared: shared != nil && *shared})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, toAlbumJSON(made))
}

func (h *handler) listAlbums(w http.ResponseWriter, r *route.Request) error {
	owner, err := r.PathLogin()
	if err != nil {
		return err
	}
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	return writeList(w, r, h.Albums.Of(r.Context(), r.Caller, owner, after), func(a blog.Album) (any, string) { return toAlbumJSON(a), a.ID.String() })
}

func (h *handler) getAlbum(w http.ResponseWriter, r *route.Request, ref blog.AlbumRef) error {
	found, err := h.Albums.Get(r.Context(), r.Caller, ref)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toAlbumJSON(found))
}

func (h *handler) editAlbum(w http.ResponseWriter, r *route.Request, ref blog.AlbumRef) error {
	shared, err := r.Params.Flag("shared")
	if err != nil {
		return err
	}
	edited, err := h.Albums.Edit(r.Context(), r.Caller, ref, album.Edit{Title: r.Params.Optional("title"), Shared: shared})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toAlbumJSON(edited))
}

func (h *handler) deleteAlbum(w http.ResponseWriter, r *route.Request, ref blog.AlbumRef) error {
	return noContent(w, h.Albums.Delete(r.Context(), r.Caller, ref))
}

func (h *handler) albumPosts(w http.ResponseWriter, r *route.Request, ref blog.AlbumRef) error {
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Albums.Posts(r.Context(), r.Caller, ref, query)
	})
}
