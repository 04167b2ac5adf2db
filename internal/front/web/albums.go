package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/words"
)

const albumsPerPage = 24

func (h *handler) albumRoutes() []route.Route {
	const one = "/app/albums/{login}/{album}"
	chosen := []string{chosenParam}
	return []route.Route{
		{Method: "GET", Path: "/app/people/{login}/albums", Access: viewer, Class: read, Handle: h.show(h.albumsPage)},
		{Method: "POST", Path: "/app/albums", Access: actor, Class: write, Handle: h.createAlbum},
		{Method: "GET", Path: one, Access: viewer, Class: read, Handle: h.show(h.albumPage)},
		{Method: "POST", Path: one + "/edit", Access: actor, Class: write, Handle: h.editAlbum},
		{Method: "POST", Path: one + "/delete", Access: actor, Class: write, Handle: h.deleteAlbum},
		{Method: "GET", Path: one + "/add", Access: actor, Class: read, Handle: h.show(h.addingPage)},
		{Method: "POST", Path: one + "/add", Access: actor, Class: write, Lists: chosen, Handle: changeAlbum(h.Albums.Add, "album-added")},
		{Method: "GET", Path: one + "/remove", Access: actor, Class: read, Handle: h.show(h.removingPage)},
		{Method: "POST", Path: one + "/remove", Access: actor, Class: write, Lists: chosen, Handle: changeAlbum(h.Albums.Remove, "album-removed")},
	}
}

// shownAlbum is one as the templates see it.
type shownAlbum struct {
	blog.Album
	// Cover is for a list of albums, and the rest for an album's own pages.
	Cover         *card
	By            person
	Posts         stream
	IsOwn, MayAdd bool
}

func albumPath(ref blog.AlbumRef) string {
	return "/app/albums/" + url.PathEscape(string(ref.Owner)) + "/" + ref.ID.String()
}

func (a shownAlbum) Path() string { return albumPath(a.AlbumRef) }

// shelf is one page of a person's albums.
type shelf struct {
	Owner  person
	IsOwn  bool
	Albums []shownAlbum
	Next   string
}

func (h *handler) albumsPage(r *route.Request) (page, error) {
	owner, err := h.pathUser(r)
	if err != nil {
		return page{}, err
	}
	after, err := r.Params.ID("after")
	if err != nil {
		return page{}, err
	}
	albums, hasMore, err := firstOf(h.Albums.Of(r.Context(), r.Caller, owner.Login, after), albumsPerPage)
	if err != nil {
		return page{}, err
	}
	shown := shelf{Owner: person{owner}, IsOwn: owner.Login == r.Caller.Login}
	for _, each := range albums {
		cover, err := h.coverOf(r, each)
		if err != nil {
			return page{}, err
		}
		shown.Albums = append(shown.Albums, shownAlbum{Album: each, Cover: cover})
	}
	if hasMore {
		shown.Next = "?after=" + albums[len(albums)-1].ID.String()
	}
	return page{Template: "albums", Title: words.New("%s of %s", words.New("Albums"), shown.Owner.Name()), Data: shown}, nil
}

func (h *handler) coverOf(r *route.Request, of blog.Album) (*card, error) {
	cover, err := h.Albums.Cover(r.Context(), r.Caller, of)
	if cover == nil {
		return nil, err
	}
	cards, err := h.cardsOf(r, cover)
	if len(cards) == 0 {
		return nil, err
	}
	return &cards[0], err
}

// pathAlbum returns the album of the path, with its own posts unless another list is given.
func (h *handler) pathAlbum(r *route.Request, list home.List) (shown shownAlbum, _ error) {
	ref, err := r.PathAlbum()
	if err != nil {
		return shown, err
	}
	if shown.Album, err = h.Albums.Get(r.Context(), r.Caller, ref); err != nil {
		return shown, err
	}
	if shown.By.User, err = h.pathUser(r); err != nil {
		return shown, err
	}
	if list == nil {
		list = func(query blog.PageQuery) (blog.Page, error) {
			return h.Albums.Posts(r.Context(), r.Caller, ref, query)
		}
	}
	shown.IsOwn, shown.MayAdd = shown.Owner == r.Caller.Login, album.MayAdd(r.Caller, shown.Album)
	shown.Posts, err = h.streamOfUpTo(r, postsPerGrid, list)
	return shown, err
}

func (h *handler) albumPage(r *route.Request) (page, error) {
	shown, err := h.pathAlbum(r, nil)
	return page{Template: "album", Title: words.Verbatim(shown.Title), Data: shown}, err
}

func (h *handler) addingPage(r *route.Request) (page, error) {
	shown, err := h.pathAlbum(r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Feed.Page(r.Context(), r.Caller, feed.By(r.Caller.Login), query)
	})
	return page{Template: "album-posts", Tab: "add", Title: words.New("Add posts"), Data: shown}, err
}

func (h *handler) removingPage(r *route.Request) (page, error) {
	shown, err := h.pathAlbum(r, nil)
	return page{Template: "album-posts", Tab: "remove", Title: words.New("Take posts out"), Data: shown}, err
}

func (h *handler) createAlbum(w http.ResponseWriter, r *route.Request) error {
	made, err := h.Albums.Create(r.Context(), blog.Album{
		AlbumRef: blog.AlbumRef{Owner: r.Caller.Login}, Title: tidy(r.Params.Text("title")), Shared: r.Params.Word("shared") != "",
	})
	if err != nil {
		return err
	}
	return confirmAt(w, albumPath(made.AlbumRef), "album-made")
}

func (h *handler) editAlbum(w http.ResponseWriter, r *route.Request) error {
	ref, err := r.PathAlbum()
	if err != nil {
		return err
	}
	edit := album.Edit{Title: new(tidy(r.Params.Text("title"))), Shared: new(r.Params.Word("shared") != "")}
	if _, err := h.Albums.Edit(r.Context(), r.Caller, ref, edit); err != nil {
		return err
	}
	return confirmAt(w, albumPath(ref), "saved")
}

func (h *handler) deleteAlbum(w http.ResponseWriter, r *route.Request) error {
	ref, err := r.PathAlbum()
	if err != nil {
		return err
	}
	if err := h.Albums.Delete(r.Context(), r.Caller, ref); err != nil {
		return err
	}
	return confirmAt(w, person{blog.User{Login: ref.Owner}}.AppPath()+"/albums", "album-deleted")
}

// changeAlbum serves a form whose ticked posts are each named by their author and id.
func changeAlbum(change func(context.Context, blog.User, blog.AlbumRef, blog.PostRef) error, done string) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		ref, err := r.PathAlbum()
		if err != nil {
			return err
		}
		err = eachChosen(r, func(r *route.Request, item string) error {
			author, id, _ := strings.Cut(item, " ")
			post, err := parseRef(author, id)
			if err != nil {
				return err
			}
			return change(r.Context(), r.Caller, ref, post)
		})
		if err != nil {
			return err
		}
		return confirmAt(w, albumPath(ref), done)
	}
}
