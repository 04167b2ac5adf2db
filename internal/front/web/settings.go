package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

const settingsPath = "/app/settings"

func settingsPage(user blog.User) page {
	return page{Template: "settings", Title: "Settings", Section: "settings", Data: user}
}

func (h *handler) settings(w http.ResponseWriter, r *route.Request) error {
	return h.render(w, r, http.StatusOK, settingsPage(r.Caller))
}

func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) error {
	typed := blog.User{DisplayName: tidy(r.Params.Text("display_name")), Bio: tidy(r.Params.Text("bio"))}
	edit := account.ProfileEdit{DisplayName: &typed.DisplayName, Bio: &typed.Bio}
	if _, err := h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, edit); err != nil {
		return refusedForm{err, settingsPage(typed)}
	}
	return confirmAt(w, settingsPath, "saved")
}

func (h *handler) changePassword(w http.ResponseWriter, r *route.Request) error {
	err := guardOwnPassword(w, r, func(password string) error {
		return h.Accounts.ChangePassword(r.Context(), r.Token, password, r.Params.Text("new_password"))
	})
	if err != nil {
		return refusedForm{err, settingsPage(r.Caller)}
	}
	return confirmAt(w, settingsPath, "password")
}

func guardOwnPassword(w http.ResponseWriter, r *route.Request, use func(password string) error) error {
	err := r.GuardPassword(w, string(r.Caller.Login), func() error { return use(r.Params.Text("password")) })
	if blog.CodeOf(err) == blog.WrongPassword {
		return blog.Errorf(blog.WrongPassword, "that is not your current password, so nothing was changed")
	}
	return err
}

func (h *handler) deleteAccount(w http.ResponseWriter, r *route.Request) error {
	if err := h.confirmDeletion(w, r); err != nil {
		return refusedForm{err, settingsPage(r.Caller)}
	}
	if err := h.Accounts.Delete(r.Context(), r.Caller, r.Caller.Login); err != nil {
		return err
	}
	if !h.Gateway {
		return h.leave(w, r, "account-deleted")
	}
	// The gateway still vouches for the login, so any other page would try to admit it again.
	r.Caller = blog.User{}
	return h.render(w, r, http.StatusOK, page{Template: "message", Title: "Goodbye", Data: message{Text: confirmations["account-deleted"]}})
}

// confirmDeletion asks for the password or, where there are none, for the login.
func (h *handler) confirmDeletion(w http.ResponseWriter, r *route.Request) error {
	if !h.Gateway {
		return guardOwnPassword(w, r, func(password string) error {
			return h.Accounts.ConfirmPassword(r.Context(), r.Caller.Login, password)
		})
	}
	if typed, _ := blog.ParseLogin(typedLogin(r, "confirm")); typed != r.Caller.Login {
		return blog.Errorf(blog.InvalidParameter, "to delete your account, type its login, %q", r.Caller.Login)
	}
	return nil
}
