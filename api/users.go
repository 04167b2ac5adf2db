package api

import (
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

func (h *handler) listUsers(w http.ResponseWriter, r *route.Request) error {
	return writeUsers(w, r, func(after blog.Login) iter.Seq2[blog.User, error] {
		return h.Accounts.All(r.Context(), r.Caller, after)
	})
}

// pathUsersList serves a list of the user whom the path names.
func (h *handler) pathUsersList(listOf func(owner blog.Login) blog.List) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		owner, err := r.PathLogin()
		if err != nil {
			return err
		}
		return h.writeRelated(w, r, listOf(owner))
	}
}

func (h *handler) writeRelated(w http.ResponseWriter, r *route.Request, list blog.List) error {
	return writeUsers(w, r, func(after blog.Login) iter.Seq2[blog.User, error] {
		return h.Subscriptions.List(r.Context(), r.Caller, list, after)
	})
}

func writeUsers(w http.ResponseWriter, r *route.Request, list func(after blog.Login) iter.Seq2[blog.User, error]) (err error) {
	var after blog.Login
	if typed := r.Params.Word("after"); typed != "" {
		if after, err = blog.ParseLogin(typed); err != nil {
			return err
		}
	}
	return writeList(w, r, list(after), func(user blog.User) (any, string) { return loginJSON{Login: user.Login}, string(user.Login) })
}

func (h *handler) pathUser(r *route.Request) (blog.User, error) {
	login, err := r.PathLogin()
	if err != nil {
		return blog.User{}, err
	}
	return h.Accounts.Profile(r.Context(), r.Caller, login)
}

func (h *handler) getProfile(w http.ResponseWriter, r *route.Request) error {
	user, err := h.pathUser(r)
	if err != nil {
		return err
	}
	return h.writeProfile(w, r, user)
}

func (h *handler) writeProfile(w http.ResponseWriter, r *route.Request, user blog.User) error {
	profile := profileJSON{Login: user.Login, DisplayName: user.DisplayName, Bio: user.Bio, Private: user.Private}
	if r.Caller.IsActive() {
		stance, err := h.Subscriptions.StanceTo(r.Context(), r.Caller, user.Login)
		if err != nil {
			return err
		}
		profile.Relation = &relationJSON{
			Subscribed: stance.Subscribed, Requested: stance.Requested, FollowsYou: stance.FollowsViewer, Blocked: stance.Blocked, Muted: stance.Muted,
		}
	}
	return writeJSON(w, http.StatusOK, profile)
}

func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	edit := account.ProfileEdit{DisplayName: r.Params.Optional("display_name"), Bio: r.Params.Optional("bio")}
	if edit.Private, err = r.Params.Flag("private"); err != nil {
		return err
	}
	user, err := h.Accounts.EditProfile(r.Context(), r.Caller, login, edit)
	if err != nil {
		return err
	}
	return h.writeProfile(w, r, user)
}

func (h *handler) deleteAccount(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	return noContent(w, h.Accounts.Delete(r.Context(), r.Caller, login))
}
