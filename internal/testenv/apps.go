package testenv

import (
	"net/http"
	"net/url"
	"os"
	"testing"
)

// MastoJS returns the folder of the npm package masto.
func MastoJS(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("IMG2WEB_TEST_MASTO")
	if _, err := os.Stat(folder); err != nil {
		missing(t, "the npm package masto at IMG2WEB_TEST_MASTO")
	}
	return folder
}

// App is a Mastodon app that a site has registered.
type App struct {
	ID     string `json:"client_id"`
	Secret string `json:"client_secret"`
}

// AppRedirect has no host, as some real apps' have not.
const AppRedirect = "testapp://"

// RegisterApp registers an app that may ask for any of the usual scopes.
func (c *Client) RegisterApp(name string) (app App) {
	c.t.Helper()
	c.Do(http.MethodPost, "/api/v1/apps", "client_name", name, "redirect_uris", AppRedirect, "scopes", "read write follow push").Want(http.StatusOK).Decode(&app)
	return app
}

// Allow presses Allow on the consent page, which was opened with more names and values. It returns the app's code.
func (c *Client) Allow(app App, scopes string, pairs ...string) string {
	c.t.Helper()
	answer := c.Do(http.MethodPost, "/oauth/authorize", append([]string{"decision", "allow", "client_id", app.ID, "scope", scopes}, pairs...)...)
	redirect, err := url.Parse(answer.Want(http.StatusSeeOther).Header.Get("Location"))
	Check(c.t, err)
	return redirect.Query().Get("code")
}

// Trade sends an app's code to be traded for a token, with more names and values.
func (c *Client) Trade(app App, code string, pairs ...string) *Response {
	c.t.Helper()
	return c.Do(http.MethodPost, "/oauth/token",
		append([]string{"grant_type", "authorization_code", "client_id", app.ID, "client_secret", app.Secret, "code", code}, pairs...)...)
}

// AppToken returns the token in a successful answer to Trade.
func (r *Response) AppToken() string {
	r.t.Helper()
	var granted struct {
		Token string `json:"access_token"`
	}
	r.Want(http.StatusOK).Decode(&granted)
	return granted.Token
}

// Connect returns a caller that is an app, to which this one has granted scopes.
func (c *Client) Connect(app App, scopes string) *Client {
	c.t.Helper()
	return c.With("Authorization", "Bearer "+c.Trade(app, c.Allow(app, scopes)).AppToken())
}
