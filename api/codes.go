package api

import (
	"errors"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

// codeJSON is a code as it is shown, once.
type codeJSON struct {
	Code string `json:"code,omitempty"`
	URL  string `json:"url,omitempty"`
}

type inviteJSON struct {
	ID string `json:"id"`
	codeJSON
	Uses      int    `json:"uses"`
	Used      int    `json:"used"`
	ExpiresAt string `json:"expires_at"`
}

func toInviteJSON(invite blog.Invite) inviteJSON {
	return inviteJSON{ID: invite.ID, Uses: invite.Uses, Used: invite.Used, ExpiresAt: invite.ExpiresAt.UTC().Format(millisecondsUTC)}
}

// writeSecret answers with something that no cache may keep.
func writeSecret(w http.ResponseWriter, status int, body any) error {
	w.Header().Set("Cache-Control", "no-store")
	return writeJSON(w, status, body)
}

func (h *handler) createInvite(w http.ResponseWriter, r *route.Request) error {
	uses, usesErr := r.Params.Number("uses", account.DefaultInviteUses, 1, account.MaxInviteUses)
	days, daysErr := r.Params.Number("days", account.DefaultInviteDays, 1, account.MaxInviteDays)
	if err := errors.Join(usesErr, daysErr); err != nil {
		return err
	}
	invite, code, err := h.Accounts.Invite(r.Context(), r.Caller, uses, days)
	if err != nil {
		return err
	}
	shown := toInviteJSON(invite)
	shown.codeJSON = codeJSON{Code: code, URL: route.InviteURL(r.Origin(), code)}
	return writeSecret(w, http.StatusCreated, shown)
}

func (h *handler) listInvites(w http.ResponseWriter, r *route.Request) error {
	invites, err := h.Accounts.Invites(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	items := make([]inviteJSON, len(invites))
	for i, invite := range invites {
		items[i] = toInviteJSON(invite)
	}
	return writeJSON(w, http.StatusOK, items)
}

func (h *handler) revokeInvite(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Accounts.Revoke(r.Context(), r.Caller, r.PathText("id")))
}

func (h *handler) offerReset(w http.ResponseWriter, r *route.Request) error {
	if h.Gateway {
		return errNoPasswords
	}
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	code, err := h.Accounts.OfferReset(r.Context(), r.Caller, login)
	if err != nil {
		return err
	}
	return writeSecret(w, http.StatusCreated, codeJSON{Code: code, URL: route.ResetURL(r.Origin(), code)})
}

func (h *handler) reset(w http.ResponseWriter, r *route.Request) error {
	if h.Gateway {
		return errNoPasswords
	}
	login, token, err := h.Accounts.Reset(r.Context(), r.Params.Word("code"), r.Params.Text("new_password"))
	if err != nil {
		return err
	}
	return writeSecret(w, http.StatusOK, loginJSON{Login: login, Token: token})
}
