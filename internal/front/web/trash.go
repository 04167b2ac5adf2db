package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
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

// trashDays is 0 on a site without a trash.
func (h *handler) trashDays() int { return int((h.Posts.TrashTime() + day - 1) / day) }

func (s settings) TrashDays() int { return s.h.trashDays() }

func (h *handler) deletionWarning() words.Text {
	if days := h.trashDays(); days > 0 {
		return words.New("Nobody else will see it any more. For %d days you can bring it back from the trash, under Settings.", days)
	}
	return words.New("The post and its pictures will be gone for good.")
}

type trash struct {
	Days  int
	Next  string
	Posts []trashed
}

type trashed struct {
	card
	ExpiresOn words.Text
}

func (t trashed) TrashPath() string { return trashPath + "/" + t.ID.String() }

func (t trashed) ThumbnailPath() string { return t.First().ThumbnailPath + "?" + route.TrashQuery }

func (h *handler) trashPage(r *route.Request) (page, error) {
	query, err := pageQuery(r, postsPerGrid)
	if err != nil {
		return page{}, err
	}
	found, err := h.Posts.Trash(r.Context(), r.Caller, query)
	if err != nil {
		return page{}, err
	}
	cards := h.cardsBy(r, r.Caller, found.Posts...)
	shown := trash{Days: h.trashDays(), Next: newStream(query, found, cards).Next}
	for _, post := range cards {
		shown.Posts = append(shown.Posts, trashed{post, words.Day(h.Posts.ExpiryOf(post.Post))})
	}
	return page{Template: "trash", Title: words.New("Trash"), Section: "settings", Data: shown}, nil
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
