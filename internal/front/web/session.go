package web

import (
	"context"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

const (
	signInPath = "/app/sign-in"
	signUpPath = route.SignUpPath
	// cookieLifetime is the most that browsers allow. It is the token that expires, when left unused.
	cookieLifetime = 400 * 24 * time.Hour
)

func signInPage(login string) page { return page{Template: "sign-in", Title: "Sign in", Data: login} }

func signUpPage(login string) page { return page{Template: "sign-up", Title: "Sign up", Data: login} }

func (h *handler) showToStrangers(form func(login string) page) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		if isSignedIn(r) {
			return goNext(w, r)
		}
		return h.render(w, r, http.StatusOK, form(""))
	}
}

func (h *handler) signUp(w http.ResponseWriter, r *route.Request) error {
	typed := typedLogin(r, "login")
	login, err := blog.ParseLogin(typed)
	if err != nil {
		return refusedForm{err, signUpPage(typed)}
	}
	token, err := h.Accounts.SignUp(r.Context(), account.Newcomer{Login: login, Password: r.Params.Text("password")})
	if err != nil {
		return refusedForm{err, signUpPage(typed)}
	}
	setSession(w, r, token)
	return h.welcome(w, r, login)
}

// welcome subscribes a newcomer to themselves, so that their first post shows in their feed.
func (h *handler) welcome(w http.ResponseWriter, r *route.Request, login blog.Login) error {
	if err := h.subscribe(context.WithoutCancel(r.Context()), login, login); err != nil {
		return err
	}
	return goNext(w, r)
}

func (h *handler) signIn(w http.ResponseWriter, r *route.Request) error {
	typed, token := typedLogin(r, "login"), ""
	err := r.GuardPassword(w, typed, func() error {
		login, err := blog.ParseLogin(typed)
		if err != nil {
			return err
		}
		_, token, err = h.Accounts.SignIn(r.Context(), login, r.Params.Text("password"))
		return err
	})
	if err != nil {
		return refusedForm{err, signInPage(typed)}
	}
	setSession(w, r, token)
	return goNext(w, r)
}

// admit is signing in behind a gateway, where only a newcomer has anything left to do.
func (h *handler) admit(w http.ResponseWriter, r *route.Request) error {
	if !r.IsVouchedFor() {
		return blog.Errorf(blog.Unauthenticated, "people sign in to this site through its gateway, which did not say who you are")
	}
	if isSignedIn(r) {
		return goNext(w, r)
	}
	newcomer, err := r.Vouched()
	if err != nil {
		return err
	}
	user, err := h.Accounts.Admit(r.Context(), newcomer)
	if blog.CodeOf(err) == blog.LoginTaken {
		return blog.Errorf(blog.Forbidden, "the account %q was deleted, and its login cannot be used again", newcomer.Login)
	}
	if err != nil {
		return err
	}
	return h.welcome(w, r, user.Login)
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
	if h.MembersOnly {
		return confirmAt(w, signInPath, done)
	}
	return confirmAt(w, "/", done)
}

// setSession removes the cookie if token is empty.
func setSession(w http.ResponseWriter, r *route.Request, token string) {
	maxAge := int(cookieLifetime.Seconds())
	if token == "" {
		maxAge = -1
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure whenever the site has HTTPS.
		Name:     route.SessionCookie,
		Value:    token,
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   r.IsSecure(),
		SameSite: http.SameSiteLaxMode,
	})
}
