package mastodon

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

const accountPath = v1 + "/accounts/{account}"

func (h *handler) accountRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: v1 + "/accounts/verify_credentials", Access: actor, Class: read, Scope: blog.ProfileScope, Handle: h.ownAccount},
		{Method: "PATCH", Path: v1 + "/accounts/update_credentials", Access: actor, Class: write, Scope: "write:accounts", Body: form.Upload, Handle: h.editProfile},
		{Method: "DELETE", Path: v1 + "/profile/avatar", Access: actor, Class: write, Scope: "write:accounts", Handle: h.removeAvatar},
		{Method: "GET", Path: v1 + "/preferences", Access: actor, Class: read, Scope: "read:accounts", Handle: preferences},
		{Method: "GET", Path: v1 + "/accounts/lookup", Access: viewer, Class: read, Scope: "read:accounts", Handle: h.lookUp},
		{Method: "GET", Path: v1 + "/accounts/relationships", Access: actor, Class: read, Scope: "read:follows", Handle: h.relationships},
		{Method: "GET", Path: accountPath, Access: viewer, Class: read, Scope: "read:accounts", Handle: h.onAccount(h.writeAccount)},
	}
}

func (h *handler) writeAccount(w http.ResponseWriter, r *route.Request, user blog.User) error {
	return writeOne(h, w, r, (*presenter).accounts, user)
}

func (h *handler) lookUp(w http.ResponseWriter, r *route.Request) error {
	user, err := h.userNamed(r, r.Params.Word("acct"))
	if err != nil {
		return err
	}
	return h.writeAccount(w, r, user)
}

// ownAccount reads the caller again, since the request may have changed them.
func (h *handler) ownAccount(w http.ResponseWriter, r *route.Request) error {
	user, err := h.Accounts.Profile(r.Context(), r.Caller, r.Caller.Login)
	if err != nil {
		return err
	}
	accounts, err := present(h, r, (*presenter).accounts, user)
	if err != nil {
		return err
	}
	return writeAmended(w, accounts[0], object{"source": object{
		"note": user.Bio, "fields": none, "privacy": visibilityNames[defaultVisibility(user)], "sensitive": false, "language": "",
	}})
}

func preferences(w http.ResponseWriter, r *route.Request) error {
	return writeJSON(w, object{
		"posting:default:visibility": visibilityNames[defaultVisibility(r.Caller)],
		"posting:default:sensitive":  false,
		"posting:default:language":   nil,
		"reading:expand:media":       "default",
		"reading:expand:spoilers":    false,
		"reading:autoplay:gifs":      true,
	})
}

// editProfile ignores source[privacy], which follows from locked.
func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) error {
	switch {
	case r.Params.Text("header") != "":
		return invalid("profiles on this site have no header picture, so nothing was saved; leave it out and save again")
	case r.Params.HasWithin("fields_attributes"):
		return invalid("profiles on this site have no extra fields, so nothing was saved; put them in your bio and save again")
	}
	locked, err := r.Params.Flag("locked")
	if err != nil {
		return err
	}
	avatar, err := r.Params.File("avatar")
	if err != nil {
		return invalid("the avatar is no picture; send it as a multipart file")
	}
	edit := account.ProfileEdit{DisplayName: r.Params.Optional("display_name"), Bio: r.Params.Optional("note"), Private: locked}
	if _, err = h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, edit); err != nil {
		return err
	}
	if avatar != nil {
		if err := h.Accounts.SetAvatar(r.Context(), r.Caller, r.Caller.Login, avatar); err != nil {
			return err
		}
	}
	return h.ownAccount(w, r)
}

func (h *handler) removeAvatar(w http.ResponseWriter, r *route.Request) error {
	if err := h.Accounts.RemoveAvatar(r.Context(), r.Caller, r.Caller.Login); err != nil {
		return err
	}
	return h.ownAccount(w, r)
}
