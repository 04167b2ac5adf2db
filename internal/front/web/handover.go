package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"net/http"

	"github.com/dustin/go-humanize/english"
	"rsc.io/qr"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

// handover is a link that an admin passes on. It is shown once, in answer to the form that made it.
type handover struct {
	URL, Terms string
	Back       link
}

func (l handover) page(title string) page {
	return page{Template: "handover", Title: title, Section: "admin", Data: l}
}

// QR is the link as a picture for a phone's camera.
func (l handover) QR() (template.URL, error) {
	code, err := qr.Encode(l.URL, qr.M)
	if err != nil {
		return "", err
	}
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(code.PNG())), nil //nolint:gosec // Only base64 follows the fixed start.
}

const invitesPath = "/app/admin/invites"

func (h *handler) invitesPage(r *route.Request) (page, error) {
	invites, err := h.Accounts.Invites(r.Context(), r.Caller)
	return page{Template: "invites", Title: "Invitations", Section: "admin", Data: invites}, err
}

func (h *handler) invite(r *route.Request) (page, error) {
	uses, usesErr := r.Params.Number("uses", account.DefaultInviteUses, 1, account.MaxInviteUses)
	days, daysErr := r.Params.Number("days", account.DefaultInviteDays, 1, account.MaxInviteDays)
	if err := errors.Join(usesErr, daysErr); err != nil {
		return page{}, err
	}
	_, code, err := h.Accounts.Invite(r.Context(), r.Caller, uses, days)
	return handover{
		URL:   route.InviteURL(r.Origin(), code),
		Terms: fmt.Sprintf("It admits %s, and lasts %s.", english.Plural(uses, "person", "people"), english.Plural(days, "day", "")),
		Back:  link{invitesPath, "Back to the invitations"},
	}.page("Your invitation"), err
}

func (h *handler) revokeInvite(w http.ResponseWriter, r *route.Request) error {
	if err := h.Accounts.Revoke(r.Context(), r.Caller, r.PathText("invite")); err != nil {
		return err
	}
	return confirmAt(w, invitesPath, "revoked")
}

func (h *handler) offerReset(r *route.Request) (page, error) {
	login, err := r.PathLogin()
	if err != nil {
		return page{}, err
	}
	code, err := h.Accounts.OfferReset(r.Context(), r.Caller, login)
	return handover{
		URL:   route.ResetURL(r.Origin(), code),
		Terms: "Whoever opens it can set a new password for this account. It works once, and lasts a day.",
		Back:  link{membersPath, "Back to the members"},
	}.page("Reset link for @" + string(login)), err
}
