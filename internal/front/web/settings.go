package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

const (
	settingsPath = "/app/settings"
	exportPath   = "/app/export"
)

// settings is the Data of every file in templates/settings. A section that
// needs more adds a method, in a file of its own.
type settings struct {
	h *handler
	r *route.Request
	// Profile is the caller's, or what they typed if that was refused.
	Profile blog.User
}

func (s settings) page() page {
	return page{Template: "settings", Title: words.New("Settings"), Section: "settings", Data: s}
}

func (s settings) ProfileVersion() string { return digest(s.r.Caller.DisplayName, s.r.Caller.Bio) }

func (h *handler) settingsPage(r *route.Request) (page, error) {
	return settings{h, r, r.Caller}.page(), nil
}

// refusedSetting shows an error on the settings page.
func (h *handler) refusedSetting(r *route.Request, err error) error {
	return refusedForm{err, settings{h, r, r.Caller}.page()}
}

func (h *handler) editProfile(w http.ResponseWriter, r *route.Request) (err error) {
	typed := blog.User{DisplayName: tidy(r.Params.Text("display_name")), Bio: tidy(r.Params.Text("bio"))}
	if wouldEraseAnEdit(r, []string{r.Caller.DisplayName, r.Caller.Bio}, []string{blog.CleanName(typed.DisplayName), typed.Bio}) {
		err = blog.Errorf(blog.IdempotencyConflict, "your profile has been edited since you opened this form; save again to replace that edit with this one")
	} else {
		_, err = h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, account.ProfileEdit{DisplayName: &typed.DisplayName, Bio: &typed.Bio})
	}
	if err != nil {
		return refusedForm{err, settings{h, r, typed}.page()}
	}
	return confirmAt(w, settingsPath, "saved")
}

func (h *handler) changePassword(w http.ResponseWriter, r *route.Request) error {
	err := guardOwnPassword(w, r, func(password string) error {
		return h.Accounts.ChangePassword(r.Context(), r.Token, password, r.Params.Text("new_password"))
	})
	if err != nil {
		return h.refusedSetting(r, err)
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
	if err := h.confirmGraveStep(w, r, r.Caller.Login); err != nil {
		return h.refusedSetting(r, err)
	}
	if err := h.Accounts.Delete(r.Context(), r.Caller, r.Caller.Login); err != nil {
		return err
	}
	if !h.Gateway {
		return h.leave(w, r, "account-deleted")
	}
	// The gateway still vouches for the login, so any other page would try to admit it again.
	r.Caller = blog.User{}
	return h.render(w, r, http.StatusOK, page{Template: "message", Title: words.New("Goodbye"), Data: message{Text: confirmations["account-deleted"].With()}})
}

// confirmGraveStep asks for the caller's password or, where there are none, for the login of the account concerned.
func (h *handler) confirmGraveStep(w http.ResponseWriter, r *route.Request, concerned blog.Login) error {
	if !h.Gateway {
		return guardOwnPassword(w, r, func(password string) error {
			return h.Accounts.ConfirmPassword(r.Context(), r.Caller.Login, password)
		})
	}
	if typed, _ := blog.ParseLogin(typedLogin(r, "confirm")); typed != concerned {
		return blog.Errorf(blog.InvalidParameter, "to confirm this, type the account's login, %q", concerned)
	}
	return nil
}

// Languages are the choices, of which the first is the browser's.
func (s settings) Languages() []option {
	options := []option{{Label: words.New("As my browser asks")}}
	for _, language := range words.All {
		options = append(options, option{language.Code, words.Verbatim(language.Name()), language.Code == s.r.Caller.Language})
	}
	return options
}

func (h *handler) setLanguage(w http.ResponseWriter, r *route.Request) error {
	if _, err := h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, account.ProfileEdit{Language: new(r.Params.Word("language"))}); err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}
