package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/words"
)

// consent is an app's request, as the person who decides on it sees it.
type consent struct {
	oauth.Proposal
	// Action is the request's own address, where the decision is sent.
	Action string
	// Destination is the web site that gets the answer, or empty for an app on the device.
	Destination string
}

func (c consent) Permissions() []words.Text { return permissionsOf(c.Scopes) }

// consentAddress has only the parameters of the app's request.
func consentAddress(r *route.Request) string {
	query := url.Values{}
	for _, name := range []string{"client_id", "redirect_uri", "scope", "state", "code_challenge", "code_challenge_method"} {
		if text := r.Params.Text(name); text != "" {
			query.Set(name, text)
		}
	}
	return route.ConsentPath + "?" + query.Encode()
}

// proposal's refusals are shown here and never sent to the app, whose address may be a stranger's.
func (h *handler) proposal(r *route.Request) (oauth.Proposal, error) {
	if kind := r.Params.Word("response_type"); kind != "" && kind != "code" {
		return oauth.Proposal{}, blog.Errorf(blog.InvalidParameter, "the app asks for a response_type other than code, which is the only one that this site has")
	}
	return h.OAuth.Consider(r.Context(), oauth.Ask{
		AppID: r.Params.Word("client_id"), Redirect: r.Params.Word("redirect_uri"), Scopes: r.Params.Text("scope"),
		Challenge: r.Params.Word("code_challenge"), ChallengeMethod: r.Params.Word("code_challenge_method"),
	})
}

func (h *handler) consentPage(r *route.Request) (page, error) {
	proposal, err := h.proposal(r)
	if err != nil {
		return page{}, err
	}
	redirect, err := url.Parse(proposal.Redirect)
	if err != nil {
		return page{}, err
	}
	shown := consent{Proposal: proposal, Action: consentAddress(r)}
	if redirect.Scheme == "https" || redirect.Scheme == "http" {
		shown.Destination = cmp.Or(redirect.Host, proposal.Redirect)
	}
	return page{Template: "consent", Title: words.New("Connect %s", proposal.App.Name), FormScheme: redirect.Scheme, Data: shown}, nil
}

func (h *handler) decide(w http.ResponseWriter, r *route.Request) error {
	proposal, err := h.proposal(r)
	if err != nil {
		return err
	}
	answer := url.Values{}
	switch decision := r.Params.Word("decision"); {
	case decision == "allow":
		code, err := h.OAuth.Consent(r.Context(), r.Caller, proposal)
		if err != nil {
			return err
		}
		answer.Set("code", code)
	case decision == "switch" && !h.Gateway:
		return h.switchAccount(w, r)
	default:
		answer.Set("error", "access_denied")
	}
	if proposal.Redirect == oauth.OutOfBand {
		return h.render(w, r, http.StatusOK, page{Template: "code", Title: words.Verbatim(proposal.App.Name), Data: answer.Get("code")})
	}
	if state := r.Params.Text("state"); state != "" {
		answer.Set("state", state)
	}
	// The address is not parsed and written again, which would change icecubesapp:// and its like.
	if strings.Contains(proposal.Redirect, "?") {
		return seeOther(w, proposal.Redirect+"&"+answer.Encode())
	}
	return seeOther(w, proposal.Redirect+"?"+answer.Encode())
}

// switchAccount signs out, and comes back to the app's request after the next sign-in.
func (h *handler) switchAccount(w http.ResponseWriter, r *route.Request) error {
	if err := h.Accounts.SignOut(r.Context(), r.Token); err != nil {
		return err
	}
	setSession(w, r, "")
	return seeOther(w, signInPath+"?"+url.Values{nextParam: {consentAddress(r)}}.Encode())
}
