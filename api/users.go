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
		return h.Relations.List(r.Context(), r.Caller, list, after)
	})
}

func writeUsers(w http.ResponseWriter, r *route.Request, list func(after blog.Login) iter.Seq2[blog.User, error]) error {
	after, err := r.Params.AfterLogin()
	if err != nil {
		return err
	}
	expand, err := expansion(&r.Params)
	if err != nil {
		return err
	}
	return writeList(w, r, list(after), func(user blog.User) (any, string) { return toPersonJSON(user, expand), string(user.Login) })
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
	profiles, err := h.profilesOf(r, user)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, profiles[0])
}

func (h *handler) profilesOf(r *route.Request, users ...blog.User) ([]profileJSON, error) {
	profiles, err := h.Views.Profiles(r.Context(), r.Caller, users)
	shown := make([]profileJSON, len(profiles))
	for i, profile := range profiles {
		shown[i] = toProfileJSON(profile, r.Caller)
	}
	return shown, err
}

func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	edit := account.ProfileEdit{DisplayName: r.Params.Optional("display_name"), Bio: r.Params.Optional("bio"), Language: r.Params.Optional("language")}
	if edit.Private, err = r.Params.Flag("private"); err != nil {
		return err
	}
	if edit.PhotoDetails, err = r.Params.Flag("photo_details"); err != nil {
		return err
	}
	if edit.OnlyChosen, err = r.Params.Flag("only_chosen"); err != nil {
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
