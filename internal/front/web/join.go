package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

// joining is the form for signing up.
type joining struct {
	signInForm
	// IsNamed means that a gateway has given the login already.
	IsNamed      bool
	Name, Reason string
}

// IsSetup means that the newcomer will be the first admin.
func (j joining) IsSetup() bool { return account.IsSetupCode(j.Invite) }

func (h *handler) signUpPage(r *route.Request) page {
	form := joining{signInForm: signInFormOf(r), Name: tidy(r.Params.Text("display_name")), Reason: tidy(r.Params.Text("reason"))}
	if h.Gateway {
		if newcomer, err := r.Vouched(); err == nil && newcomer.GatewayID == "" {
			form.Login, form.IsNamed = string(newcomer.Login), true
		}
	}
	return page{Template: "sign-up", Title: words.New("Sign up"), Data: form}
}

func (h *handler) showSignUp(w http.ResponseWriter, r *route.Request) error {
	if isSignedIn(r) {
		return goNext(w, r)
	}
	// A dead link says so before anyone fills in the form.
	if code := r.Params.Word("invite"); code != "" {
		if _, err := h.Accounts.CheckInvite(r.Context(), code); err != nil {
			return err
		}
	}
	return h.render(w, r, http.StatusOK, h.signUpPage(r))
}

func (h *handler) signUp(w http.ResponseWriter, r *route.Request) error {
	if err := r.LimitSignUp(w); err != nil {
		return refusedForm{err, h.signUpPage(r)}
	}
	login, err := blog.ParseLogin(typedLogin(r, "login"))
	if err != nil {
		return refusedForm{err, h.signUpPage(r)}
	}
	token, err := h.Accounts.SignUp(r.Context(), account.Newcomer{
		Login: login, Password: r.Params.Text("password"), Invite: r.Params.Word("invite"), Reason: tidy(r.Params.Text("reason")),
		DisplayName: tidy(r.Params.Text("display_name")),
	})
	if err != nil {
		return h.notJoined(w, r, err)
	}
	setSession(w, r, token)
	return h.welcome(w, r, login)
}

// notJoined answers a form that has made no account, though it may have made an application.
func (h *handler) notJoined(w http.ResponseWriter, r *route.Request, err error) error {
	if blog.CodeOf(err) == blog.AwaitingApproval {
		return confirmAt(w, aboutPath, "applied")
	}
	return refusedForm{err, h.signUpPage(r)}
}

var errNotVouchedFor = blog.Errorf(blog.Unauthenticated, "people sign in to this site through its gateway, which did not say who you are")

// admit is signing in behind a gateway, where only a newcomer has anything left to do.
func (h *handler) admit(w http.ResponseWriter, r *route.Request) error {
	if !r.IsVouchedFor() {
		return errNotVouchedFor
	}
	if isSignedIn(r) {
		return goNext(w, r)
	}
	newcomer, err := r.Vouched()
	if err != nil {
		return err
	}
	if newcomer.GatewayID != "" {
		if _, err := h.Accounts.Identify(r.Context(), newcomer.GatewayID); blog.CodeOf(err) != blog.Unauthenticated {
			return cmp.Or(err, errNotVouchedFor)
		}
	}
	if newcomer.GatewayID != "" || h.Signup == account.SignupByApproval {
		return seeOther(w, signUpPath+"?"+url.Values{nextParam: {here(r)}}.Encode()) // They have a login to choose, or a reason to give.
	}
	user, err := h.Accounts.Admit(r.Context(), newcomer)
	if blog.CodeOf(err) == blog.LoginTaken {
		return blog.Errorf(blog.Forbidden, "the login %q cannot be used here: it was deleted, is reserved, or looks like another; ask the site's admin", newcomer.Login)
	}
	if err != nil {
		return err
	}
	return h.welcome(w, r, user.Login)
}

// enroll is signUp behind a gateway.
func (h *handler) enroll(w http.ResponseWriter, r *route.Request) error {
	if !r.IsVouchedFor() {
		return errNotVouchedFor
	}
	if err := r.LimitSignUp(w); err != nil {
		return refusedForm{err, h.signUpPage(r)}
	}
	newcomer, err := r.Vouched()
	if err != nil {
		return refusedForm{err, h.signUpPage(r)}
	}
	user, err := h.Accounts.Admit(r.Context(), newcomer)
	if err != nil {
		return h.notJoined(w, r, err)
	}
	return h.welcome(w, r, user.Login)
}

// welcome subscribes a newcomer to themselves, so that their own posts are in their feed in every client.
func (h *handler) welcome(w http.ResponseWriter, r *route.Request, login blog.Login) error {
	if err := h.subscribe(context.WithoutCancel(r.Context()), login, login); err != nil {
		return err
	}
	return h.arrive(w, r, login)
}
