package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

const (
	signInPath = "/app/sign-in"
	signUpPath = route.SignUpPath
	// cookieLifetime is the most that browsers allow. It is the token that expires, when left unused.
	cookieLifetime = 400 * 24 * time.Hour
)

// signInForm is the form for signing in, or up.
type signInForm struct {
	Login string
	// Held is a form to come back to.
	Held string
	// Wanted is whom a stranger pressed Subscribe on.
	Wanted blog.Login
	// Invite is the code that a newcomer came with.
	Invite string
}

func signInFormOf(r *route.Request) signInForm {
	typed := signInForm{Login: typedLogin(r, "login"), Wanted: wantedAuthor(r), Invite: r.Params.Word("invite")}
	// A link must not pass off a form of its own making as what the person had typed.
	if !isNavigation(r) {
		typed.Held = r.Params.Text(heldParam)
	}
	return typed
}

// wantedAuthor reads a next page that is the address of a Subscribe button's form.
func wantedAuthor(r *route.Request) blog.Login {
	rest, isPerson := strings.CutPrefix(r.Params.Word(nextParam), "/app/people/")
	escaped, isSubscribe := strings.CutSuffix(rest, "/subscribe")
	if !isPerson || !isSubscribe {
		return ""
	}
	name, _ := url.PathUnescape(escaped)
	if login, err := blog.ParseLogin(name); err == nil {
		return login
	}
	return ""
}

func signInPage(typed signInForm) page {
	return page{Template: "sign-in", Title: words.New("Sign in"), Data: typed}
}

func (h *handler) showSignIn(w http.ResponseWriter, r *route.Request) error {
	if isSignedIn(r) {
		return goNext(w, r)
	}
	return h.render(w, r, http.StatusOK, signInPage(signInFormOf(r)))
}

// arrive goes on with what someone was doing before they were asked to sign in.
func (h *handler) arrive(w http.ResponseWriter, r *route.Request, login blog.Login) (err error) {
	if r.Caller, err = h.Accounts.Get(r.Context(), login, blog.NotFound); err != nil {
		return err
	}
	if held := r.Params.Text(heldParam); held != "" {
		return h.resume(w, r, held)
	}
	if author := wantedAuthor(r); author != "" {
		// They are signed in whatever comes of this, and the profile shows where they stand.
		_ = h.subscribe(r.Context(), login, author)
		return seeOther(w, profilePath(author))
	}
	switch invite := r.Params.Word("invite"); {
	case account.IsSetupCode(invite):
		return confirmAt(w, invitesPath, "set-up")
	case invite != "" && h.Home.IsShared():
		return seeOther(w, "/")
	case invite != "":
		return confirmAt(w, "/app/people", "welcome")
	}
	if address, element := pageWithLinkTo(r.Params.Word(nextParam)); address != "" {
		return showAt(w, address, element, "")
	}
	return goNext(w, r)
}

var originalPath = regexp.MustCompile(`^/images/([^/?#]+/[^/?#]+)/\d+/original$`)

// pageWithLinkTo returns where a download is offered, or "" if the path is not one. Going
// on to a download would leave the form for signing in on the screen, as if it had failed.
func pageWithLinkTo(path string) (address, element string) {
	if path == exportPath {
		return settingsPath, "export"
	}
	if match := originalPath.FindStringSubmatch(path); match != nil {
		return localPath("/@" + match[1]), "comments"
	}
	return "", ""
}

func (h *handler) signIn(w http.ResponseWriter, r *route.Request) error {
	typed, login, token := typedLogin(r, "login"), blog.Login(""), ""
	err := r.GuardPassword(w, typed, func() (err error) {
		if login, err = blog.ParseLogin(typed); err != nil {
			return err
		}
		login, token, err = h.Accounts.SignIn(r.Context(), login, r.Params.Text("password"))
		return err
	})
	if err != nil {
		return refusedForm{err, signInPage(signInFormOf(r))}
	}
	setSession(w, r, token)
	return h.arrive(w, r, login)
}

func (h *handler) signOut(w http.ResponseWriter, r *route.Request) error {
	if isSignedIn(r) {
		if err := h.Accounts.SignOut(r.Context(), r.Token); err != nil {
			return err
		}
	}
	return h.leave(w, r, "signed-out")
}

// leave drops the session, and says why on a page that a stranger may see.
func (h *handler) leave(w http.ResponseWriter, r *route.Request, done string) error {
	setSession(w, r, "")
	if r.Caller.IsAdmin() {
		setCookie(w, r, codesCookie, "", adminPath, 0) // The next person at this browser must not find a reset link.
	}
	if h.MembersOnly {
		return confirmAt(w, signInPath, done)
	}
	return confirmAt(w, "/", done)
}

// renewSession keeps the cookie from running out under a member who keeps coming.
func renewSession(w http.ResponseWriter, r *route.Request) {
	cookie, err := r.Cookie(route.SessionCookie)
	if err != nil {
		return
	}
	if cookie.Value == r.Token && r.Header.Get("Sec-Fetch-Dest") != "empty" {
		setSession(w, r, r.Token)
	}
}

// setSession removes the cookie if token is empty.
func setSession(w http.ResponseWriter, r *route.Request, token string) {
	setCookie(w, r, route.SessionCookie, token, "/", cookieLifetime)
}

// setCookie removes the cookie if value is empty.
func setCookie(w http.ResponseWriter, r *route.Request, name, value, path string, lifetime time.Duration) {
	maxAge := int(lifetime.Seconds())
	if value == "" {
		maxAge = -1
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure whenever the site has HTTPS.
		Name:     name,
		Value:    value,
		Path:     path,
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   r.IsSecure(),
		SameSite: http.SameSiteLaxMode,
	})
}
