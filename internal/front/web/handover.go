package web

import (
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"rsc.io/qr"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

// handover is a link that an admin passes on.
type handover struct {
	URL   string
	Terms words.Text
	Back  link
}

func (l handover) page(title words.Text) page {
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

// The site stores no code, so the browser that made one keeps it for a while. A
// cookie does that without scripts, and leaves nothing in the browser's history.
const (
	codesCookie   = "img2web_codes"
	codesLifetime = time.Hour
	mostCodes     = 10
)

var errLinkGone = blog.Errorf(blog.NotFound, "this link is used, has ended or can no longer be shown; make a new one if you need it")

func keptCodes(r *route.Request) []string {
	cookie, err := r.Cookie(codesCookie)
	if err != nil {
		return nil
	}
	return strings.SplitN(cookie.Value, "|", mostCodes)
}

// handOver keeps a code, and goes to the page that shows its link.
func handOver(w http.ResponseWriter, r *route.Request, code, path string) error {
	codes := append([]string{code}, keptCodes(r)...)
	setCookie(w, r, codesCookie, strings.Join(codes[:min(len(codes), mostCodes)], "|"), adminPath, codesLifetime)
	return seeOther(w, path)
}

const invitesPath = "/app/admin/invites"

type invitations struct {
	Invites []blog.Invite
	// Codes has those that this browser keeps, by their invitation's id.
	Codes map[string]string
}

func (h *handler) invitationsOf(r *route.Request) (all invitations, err error) {
	all.Codes = map[string]string{}
	for _, code := range keptCodes(r) {
		all.Codes[account.InviteID(code)] = code
	}
	all.Invites, err = h.Accounts.Invites(r.Context(), r.Caller)
	return all, err
}

func (h *handler) invitesPage(r *route.Request) (page, error) {
	all, err := h.invitationsOf(r)
	return page{Template: "invites", Title: words.New("Invitations"), Section: "admin", Data: all}, err
}

func (h *handler) invite(w http.ResponseWriter, r *route.Request) error {
	uses, usesErr := r.Params.Number("uses", account.DefaultInviteUses, 1, account.MaxInviteUses)
	days, daysErr := r.Params.Number("days", account.DefaultInviteDays, 1, account.MaxInviteDays)
	if err := errors.Join(usesErr, daysErr); err != nil {
		return err
	}
	invite, code, err := h.Accounts.Invite(r.Context(), r.Caller, uses, days)
	if err != nil {
		return err
	}
	return handOver(w, r, code, invitesPath+"/"+invite.ID)
}

func (h *handler) invitationPage(r *route.Request) (page, error) {
	all, err := h.invitationsOf(r)
	if err != nil {
		return page{}, err
	}
	id := r.PathText("invite")
	i := slices.IndexFunc(all.Invites, func(invite blog.Invite) bool { return invite.ID == id })
	if i < 0 || all.Codes[id] == "" {
		return page{}, errLinkGone
	}
	invite := all.Invites[i]
	days := max(1, int(invite.ExpiresAt.Sub(h.Now()).Round(day)/day))
	return handover{
		URL:   route.InviteURL(r.Origin(), all.Codes[id]),
		Terms: words.New("It admits %s, and lasts %s.", words.New("%d people", invite.Uses-invite.Used), words.New("%d days", days)),
		Back:  link{invitesPath, words.New("Back to the invitations")},
	}.page(words.New("Your invitation")), nil
}

func (h *handler) revokeInvite(w http.ResponseWriter, r *route.Request) error {
	if err := h.Accounts.Revoke(r.Context(), r.Caller, r.PathText("invite")); err != nil {
		return err
	}
	return confirmAt(w, invitesPath, "revoked")
}

func (h *handler) offerReset(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	code, err := h.Accounts.OfferReset(r.Context(), r.Caller, login)
	if err != nil {
		return err
	}
	return handOver(w, r, code, membersPath+"/"+url.PathEscape(string(login))+"/reset")
}

func (h *handler) resetLinkPage(r *route.Request) (page, error) {
	if err := r.Caller.CheckAdmin(); err != nil {
		return page{}, err
	}
	user, err := h.pathUser(r)
	if err != nil {
		return page{}, err
	}
	for _, code := range keptCodes(r) {
		login, err := h.Accounts.CheckReset(r.Context(), code)
		if blog.CodeOf(err) == blog.Forbidden {
			continue
		}
		if err != nil {
			return page{}, err
		}
		if login == user.Login {
			return handover{
				URL:   route.ResetURL(r.Origin(), code),
				Terms: words.New("Whoever opens it can set a new password for this account. It works once, and lasts a day."),
				Back:  link{membersPath, words.New("Back to the members")},
			}.page(words.New("Reset link for @%s", login)), nil
		}
	}
	return page{}, errLinkGone
}
