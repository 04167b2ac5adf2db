package mastodon

import (
	"errors"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/oauth"
)

const tokenPath, revokePath = "/oauth/token", "/oauth/revoke" //nolint:gosec // They are paths, and no secrets.

func (h *handler) oauthRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: v1 + "/apps", Access: anyone, Class: ratelimit.Signup, Handle: h.register},
		{Method: "GET", Path: v1 + "/apps/verify_credentials", Access: anyone, Class: read, Handle: h.ownApp},
		{Method: "POST", Path: tokenPath, Access: anyone, Class: read, Handle: h.token, Fail: h.failInOAuth},
		{Method: "POST", Path: revokePath, Access: anyone, Class: read, Handle: h.revoke, Fail: h.failInOAuth},
		{Method: "GET", Path: "/.well-known/oauth-authorization-server", Access: anyone, Class: read, Handle: describeOAuth},
	}
}

func (h *handler) appJSON(r *route.Request, app blog.App) (object, error) {
	key, err := h.Push.Key(r.Context())
	return object{
		"id": app.ID, "name": app.Name, "website": orNull(app.Website), "scopes": app.Scopes,
		"redirect_uris": app.Redirects, "redirect_uri": strings.Join(app.Redirects, "\n"), "vapid_key": key.Public,
	}, err
}

func scopesIn(r *route.Request, name string) string { return strings.Join(r.Params.Texts(name), " ") }

func (h *handler) register(w http.ResponseWriter, r *route.Request) error {
	app, secret, err := h.OAuth.Register(r.Context(), oauth.Registration{
		Name: r.Params.Text("client_name"), Website: r.Params.Word("website"), Scopes: scopesIn(r, "scopes"),
		Redirects: strings.Fields(strings.Join(r.Params.Texts("redirect_uris"), "\n")),
	})
	if err != nil {
		return err
	}
	registered, err := h.appJSON(r, app)
	if err != nil {
		return err
	}
	registered["client_id"], registered["client_secret"], registered["client_secret_expires_at"] = app.ID, secret, 0
	return writeSecret(w, registered)
}

func writeSecret(w http.ResponseWriter, body object) error {
	w.Header().Set("Cache-Control", "no-store")
	return writeJSON(w, body)
}

func (h *handler) ownApp(w http.ResponseWriter, r *route.Request) error {
	app, err := h.OAuth.AppOf(r.Context(), r.Token)
	if err != nil {
		return err
	}
	shown, err := h.appJSON(r, app)
	if err != nil {
		return err
	}
	return writeJSON(w, shown)
}

func (h *handler) token(w http.ResponseWriter, r *route.Request) error {
	id, secret, inHeader := r.BasicAuth()
	if !inHeader {
		id, secret = r.Params.Word("client_id"), r.Params.Word("client_secret")
	}
	app, err := h.OAuth.Client(r.Context(), id, secret)
	if err != nil {
		return err
	}
	token, grant := oauth.OwnToken(app), blog.Grant{CreatedAt: h.Now()}
	switch r.Params.Word("grant_type") {
	case "authorization_code":
		token, grant, err = h.OAuth.Exchange(r.Context(), app, oauth.Claim{
			Code: r.Params.Word("code"), Redirect: r.Params.Word("redirect_uri"), Verifier: r.Params.Word("code_verifier"),
		})
	case "client_credentials":
		grant.Scopes, err = oauth.ScopesFor(app, scopesIn(r, "scope"))
	default:
		err = oauth.ErrGrantType
	}
	if err != nil {
		return err
	}
	return writeSecret(w, object{"access_token": token, "token_type": "Bearer", "scope": grant.Scopes.String(), "created_at": grant.CreatedAt.Unix()})
}

func (h *handler) revoke(w http.ResponseWriter, r *route.Request) error {
	return done(w, h.OAuth.Revoke(r.Context(), r.Params.Word("token")))
}

// failInOAuth names a refusal as RFC 6749 does.
func (h *handler) failInOAuth(w http.ResponseWriter, r *route.Request, err error) {
	reason, isNamed := errors.AsType[oauth.Reason](err)
	switch {
	case reason == oauth.InvalidClient:
		writeFailure(w, http.StatusUnauthorized, object{"error": reason, "error_description": sentence(err)})
	case isNamed:
		writeFailure(w, http.StatusBadRequest, object{"error": reason, "error_description": sentence(err)})
	case statusOf(err) == http.StatusUnprocessableEntity:
		writeFailure(w, http.StatusBadRequest, object{"error": "invalid_request", "error_description": sentence(err)})
	default:
		h.failWithin(read)(w, r, err)
	}
}

func describeOAuth(w http.ResponseWriter, r *route.Request) error {
	origin := r.Origin()
	return writeJSON(w, object{
		"issuer":                                origin + "/",
		"authorization_endpoint":                origin + route.ConsentPath,
		"token_endpoint":                        origin + tokenPath,
		"revocation_endpoint":                   origin + revokePath,
		"app_registration_endpoint":             origin + v1 + "/apps",
		"scopes_supported":                      []blog.Scope{blog.ReadScope, blog.WriteScope, blog.FollowScope, blog.ProfileScope, "push"},
		"response_types_supported":              []string{"code"},
		"response_modes_supported":              []string{"query"},
		"grant_types_supported":                 []string{"authorization_code", "client_credentials"},
		"code_challenge_methods_supported":      []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"client_secret_basic", "client_secret_post"},
	})
}
