package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

var errNoPasswords = blog.Errorf(blog.Forbidden, "this site has no passwords; people sign in elsewhere")

func (h *handler) signUp(w http.ResponseWriter, r *route.Request) error {
	if r.Caller.Key != "" {
		return h.addAccount(w, r)
	}
	if err := r.LimitSignUp(w); err != nil {
		return err
	}
	if h.Gateway {
		return enterByGateway(w, r, http.StatusCreated, h.Accounts.Enroll)
	}
	login, err := blog.ParseLogin(r.Params.Text("login"))
	if err != nil {
		return err
	}
	token, err := h.Accounts.SignUp(r.Context(), account.Newcomer{
		Login: login, Password: r.Params.Text("password"), Invite: r.Params.Word("invite"), Reason: r.Params.Text("reason"),
		DisplayName: r.Params.Text("display_name"),
	})
	return writeEntry(w, http.StatusCreated, loginJSON{Login: login, Token: token}, err)
}

// addAccount is signUp by a service key.
func (h *handler) addAccount(w http.ResponseWriter, r *route.Request) error {
	login, err := blog.ParseLogin(r.Params.Text("login"))
	if err != nil {
		return err
	}
	_, err = h.Accounts.AddFor(r.Context(), r.Caller, account.Newcomer{
		Login: login, DisplayName: r.Params.Text("display_name"), Password: r.Params.Text("password"), GatewayID: r.Params.Word("id"),
	})
	return writeEntry(w, http.StatusCreated, loginJSON{Login: login}, err)
}

// writeEntry answers a newcomer, with 202 if a moderator must approve them first.
func writeEntry(w http.ResponseWriter, status int, session loginJSON, err error) error {
	if waiting, isWaiting := errors.AsType[account.WaitingError](err); isWaiting {
		return writeJSON(w, http.StatusAccepted, loginJSON{Login: waiting.Login})
	}
	if err != nil {
		return err
	}
	return writeJSON(w, status, session)
}

func (h *handler) signIn(w http.ResponseWriter, r *route.Request) error {
	if h.Gateway {
		return enterByGateway(w, r, http.StatusOK, h.Accounts.Admit)
	}
	password, err := r.Params.Required("password")
	if err != nil {
		return err
	}
	var session loginJSON
	err = r.GuardPassword(w, r.Params.Text("login"), func() (err error) {
		if session.Login, err = r.Params.Login("login"); err == nil {
			session.Login, session.Token, err = h.Accounts.SignIn(r.Context(), session.Login, password)
		}
		return err
	})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, session)
}

func enterByGateway(w http.ResponseWriter, r *route.Request, status int, enter func(context.Context, account.Newcomer) (blog.User, error)) error {
	newcomer, err := r.Vouched()
	if err != nil {
		return err
	}
	user, err := enter(r.Context(), newcomer)
	return writeEntry(w, status, loginJSON{Login: user.Login}, err)
}

func (h *handler) signOut(w http.ResponseWriter, r *route.Request) error {
	if h.Gateway {
		return noContent(w, nil)
	}
	return noContent(w, h.Accounts.SignOut(r.Context(), r.Token))
}

func (h *handler) changePassword(w http.ResponseWriter, r *route.Request) error {
	if h.Gateway {
		return errNoPasswords
	}
	password, err := r.Params.Required("password")
	if err != nil {
		return err
	}
	return noContent(w, r.GuardPassword(w, string(r.Caller.Login), func() error {
		return h.Accounts.ChangePassword(r.Context(), r.Token, password, r.Params.Text("new_password"))
	}))
}
