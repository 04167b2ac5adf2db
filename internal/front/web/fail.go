package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

// signedOutHeader tells a script that signing in is the cure, which a 401 for a wrong password is not.
const signedOutHeader = "Signed-Out"

var errNoSuchPage = blog.Errorf(blog.NotFound, "there is no page at this address")

// refusedForm is an error to show on the form that caused it, which keeps what was typed.
type refusedForm struct {
	error
	form page
}

func (r refusedForm) Unwrap() error { return r.error }

var failureTitles = map[blog.Code]words.Format{
	blog.Internal:         "That did not work",
	blog.Unauthenticated:  "Not signed in",
	blog.Forbidden:        "Not allowed",
	blog.SignupClosed:     "Sign-up is closed",
	blog.AwaitingApproval: "Waiting for approval",
	blog.QuotaExceeded:    "No room left",
	blog.Suspended:        "Account suspended",
	blog.NotFound:         "Nothing here",
	blog.UnknownLogin:     "Nothing here",
	blog.TooLarge:         "Too large",
	blog.RateLimited:      "Not so fast",
	blog.Unavailable:      "Back in a moment",
}

func (h *handler) fail(w http.ResponseWriter, r *route.Request, err error) {
	code := blog.CodeOf(err)
	shown := page{Template: "message", Title: cmp.Or(failureTitles[code], failureTitles[blog.Internal]).With(), Data: message{Text: inPlainWords(err), WasForm: !isNavigation(r)}}
	needsSignIn := !isSignedIn(r) && r.URL.Path != signInPath && (code == blog.Unauthenticated || code == blog.UnknownLogin)
	switch refused, isForm := errors.AsType[refusedForm](err); {
	case isForm:
		shown = refused.form
		shown.Problem = inPlainWords(err)
	case needsSignIn && isNavigation(r):
		_ = seeOther(w, signInPath+"?"+url.Values{nextParam: {here(r)}}.Encode())
		return
	case needsSignIn && !h.Gateway:
		// A redirect would look like success to a script that sent the form.
		shown = signInPage(signInForm{Held: hold(r)})
		shown.Problem = words.New("You are signed out, so nothing was changed. Sign in, then try again.")
	}
	if advice := adviceToSignIn(r.URL.Path, code); !advice.IsZero() && !isSignedIn(r) && !h.Gateway {
		shown.Remedy = &link{signInPath + "?" + url.Values{nextParam: {here(r)}}.Encode(), advice}
	}
	if needsSignIn && !isNavigation(r) {
		w.Header().Set(signedOutHeader, "true")
	}
	status := route.StatusOf(err)
	switch status {
	case route.StatusUnknownLogin:
		status = http.StatusNotFound
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if err := h.render(w, r, status, shown); err != nil {
		route.WriteProblem(w, err)
	}
}

// adviceToSignIn is for a refusal that the person's own first try may have caused, if its answer was lost.
func adviceToSignIn(path string, code blog.Code) words.Text {
	switch {
	case path == signUpPath && (code == blog.SignupClosed || code == blog.LoginTaken):
		return words.New("If you have signed up already, sign in.")
	case path == route.ResetPath && code == blog.Forbidden:
		return words.New("If you have set a new password already, sign in.")
	}
	return words.Text{}
}

// message is a page with only one thing to say.
type message struct {
	Text words.Text
	// WasForm means that the browser's Back button leads to what was typed.
	WasForm bool
}
