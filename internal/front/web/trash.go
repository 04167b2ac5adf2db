package web

import (
	"net/http"

	"github.com/dustin/go-humanize/english"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

const trashPath = "/app/trash"

func (h *handler) trashRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: trashPath, Access: actor, Class: read, Handle: h.show(h.trashPage)},
		{Method: "POST", Path: trashPath + "/empty", Access: actor, Class: write, Handle: h.emptyTrash},
		{Method: "POST", Path: trashPath + "/{id}/restore", Access: actor, Class: write, Handle: h.restoreTrashed},
		{Method: "POST", Path: trashPath + "/{id}/erase", Access: actor, Class: write, Handle: h.eraseTrashed},
	}
}

// trashDays is "" on a site without a trash.
func (h *handler) trashDays() string {
	if h.Posts.TrashTime() == 0 {
		return ""
	}
	return english.Plural(int(h.Posts.TrashTime()/day), "day", "")
}

func (s settings) TrashDays() string { return s.h.trashDays() }

func (h *handler) deletionWarning() string {
	if days := h.trashDays(); days != "" {
		return "Nobody else will see it any more. For " + days + " you can bring it back from the trash, under Settings."
	}
	return "The post and its pictures will be gone for good."
}

type trash struct {
	Days, Next string
	Posts      []trashed
}

type trashed struct {
	card
	ExpiresOn string
}

func (t trashed) TrashPath() string { return trashPath + "/" + t.ID.String() }

func (t trashed) ThumbnailPath() string { return t.First().ThumbnailPath + "?" + route.TrashQuery }

func (h *handler) trashPage(r *route.Request) (_ page, err error) {
	query := blog.PageQuery{Limit: postsPerGrid}
	if query.Before, err = r.Params.PostID("before"); err != nil {
		return page{}, err
	}
	found, err := h.Posts.Trash(r.Context(), r.Caller, query)
	if err != nil {
		return page{}, err
	}
	cards := h.cardsBy(r, r.Caller, found.Posts...)
	shown := trash{Days: h.trashDays(), Next: newStream(query, found, cards).Next}
	for _, post := range cards {
		shown.Posts = append(shown.Posts, trashed{post, h.Posts.ExpiryOf(post.Post).Format("2 January")})
	}
	return page{Template: "trash", Title: "Trash", Section: "settings", Data: shown}, nil
}

func (h *handler) emptyTrash(w http.ResponseWriter, r *route.Request) error {
	if err := h.Posts.EmptyTrash(r.Context(), r.Caller.Login); err != nil {
		return err
	}
	return confirmAt(w, trashPath, "emptied")
}

func (h *handler) restoreTrashed(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	if err := h.Posts.Untrash(r.Context(), r.Caller, blog.PostID(id)); err != nil {
		return err
	}
	return confirmAt(w, refPath(blog.PostRef{Author: r.Caller.Login, ID: blog.PostID(id)}), "restored")
}

func (h *handler) eraseTrashed(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	if err := h.Posts.EraseTrashed(r.Context(), r.Caller.Login, blog.PostID(id)); err != nil {
		return err
	}
	return confirmAt(w, trashPath, "erased")
}
