package api

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

const maxListLimit = 1000

func (h *handler) listUsers(w http.ResponseWriter, r *route.Request) error {
	return writeUsers(w, r, func(after blog.Login) iter.Seq2[blog.User, error] { return h.Accounts.All(r.Context(), after) })
}

func (h *handler) linkedUsers(list func(ctx context.Context, owner, after blog.Login) iter.Seq2[blog.User, error]) func(http.ResponseWriter, *route.Request) error {
	return func(w http.ResponseWriter, r *route.Request) error {
		owner, err := h.pathUser(r)
		if err != nil {
			return err
		}
		return writeUsers(w, r, func(after blog.Login) iter.Seq2[blog.User, error] { return list(r.Context(), owner.Login, after) })
	}
}

// writeUsers streams a whole list or, given a limit, writes one page of it.
func writeUsers(w http.ResponseWriter, r *route.Request, list func(after blog.Login) iter.Seq2[blog.User, error]) error {
	limit, err := r.Params.Number("limit", 0, 1, maxListLimit)
	if err != nil {
		return err
	}
	var after blog.Login
	if typed := r.Params.Word("after"); typed != "" {
		if after, err = blog.ParseLogin(typed); err != nil {
			return err
		}
	}
	if limit == 0 {
		return streamUsers(w, list(after))
	}
	page := []loginJSON{}
	for user, err := range list(after) {
		if err != nil {
			return err
		}
		if len(page) == limit {
			addLink(w, r, "next", "after", string(page[limit-1].Login))
			break
		}
		page = append(page, loginJSON{Login: user.Login})
	}
	return writeJSON(w, http.StatusOK, page)
}

func streamUsers(w http.ResponseWriter, users iter.Seq2[blog.User, error]) error {
	array := arrayStream{w: w}
	for user, err := range users {
		if err != nil {
			return err
		}
		item, err := json.Marshal(loginJSON{Login: user.Login})
		if err != nil {
			return err
		}
		if err := array.startItem(item); err != nil {
			return err
		}
	}
	return array.end()
}

func (h *handler) pathUser(r *route.Request) (blog.User, error) {
	login, err := r.PathLogin()
	if err != nil {
		return blog.User{}, err
	}
	return h.Accounts.Get(r.Context(), login, blog.NotFound)
}

func (h *handler) getProfile(w http.ResponseWriter, r *route.Request) error {
	user, err := h.pathUser(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toProfileJSON(user))
}

func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) error {
	user, err := h.pathUser(r)
	if err != nil {
		return err
	}
	edit := account.ProfileEdit{DisplayName: r.Params.Optional("display_name"), Bio: r.Params.Optional("bio")}
	if user, err = h.Accounts.EditProfile(r.Context(), r.Caller, user.Login, edit); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toProfileJSON(user))
}

func (h *handler) deleteAccount(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	return noContent(w, h.Accounts.Delete(r.Context(), r.Caller, login))
}
