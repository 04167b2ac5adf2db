package route

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/account"
)

// GatewayHeader names the caller in gateway mode.
const GatewayHeader = "X-Forwarded-User"

var (
	errNoToken  = blog.Errorf(blog.Unauthenticated, "sign in, and send the token as Authorization: Bearer <token>")
	errNoName   = blog.Errorf(blog.Unauthenticated, "name the caller in the %s header or the login parameter", GatewayHeader)
	errNoID     = blog.Errorf(blog.Unauthenticated, "the site's gateway did not say who is calling")
	errTwoNames = blog.Errorf(blog.Forbidden, "the login parameter names someone other than the caller")
)

// trustsNames reports whether a gateway names callers by their logins.
func (a *Admission) trustsNames() bool {
	return a.config.Gateway && a.config.GatewayIDHeader == "" && a.config.Issuer == nil
}

// identify returns the caller, or why there is none.
func (a *Admission) identify(r *Request, route *Route) (blog.User, error) {
	switch {
	case !a.config.Gateway:
		return r.Bearer(route)
	case route.Unguarded && !r.IsVouchedFor():
		return blog.User{}, errNoID
	}
	return a.vouchedFor(r.Context(), r)
}

// Bearer returns the user whose token the request has, or why there is none.
func (r *Request) Bearer(route *Route) (user blog.User, err error) {
	if r.Token = r.bearerToken(); r.Token == "" && route.Cookie {
		if cookie, err := r.Cookie(SessionCookie); err == nil {
			r.Token = cookie.Value
		}
	}
	if r.Token == "" {
		return blog.User{}, errNoToken
	}
	user, r.Grant, err = r.authenticateWithinLimit()
	return user, err
}

func (r *Request) bearerToken() string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (a *Admission) vouchedFor(ctx context.Context, r *Request) (blog.User, error) {
	if !a.trustsNames() {
		id, err := r.outsideID(ctx)
		if err != nil {
			return blog.User{}, err
		}
		return a.config.Accounts.Identify(ctx, id)
	}
	name := r.vouchedName()
	if name == "" {
		return blog.User{}, errNoName
	}
	return a.actingAs(ctx, name)
}

// actingAs returns the user whom a gateway or a key names as the caller.
func (a *Admission) actingAs(ctx context.Context, name string) (blog.User, error) {
	user, err := a.named(ctx, name)
	switch {
	case err != nil:
		return blog.User{}, err
	case user.Login.IsRemote():
		return blog.User{}, blog.NoSuchUser(blog.UnknownLogin, name)
	case !user.IsActive():
		return blog.User{}, blog.ErrSuspended
	}
	return user, nil
}

func (r *Request) vouchedName() string {
	name := r.Header.Get(GatewayHeader)
	if name == "" {
		return r.Params.Word("login")
	}
	// Many clients can send only ASCII in a header, and no login holds a %.
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// IsVouchedFor reports whether a gateway's header, or a token, claims to say who is calling. They may have no account yet.
func (r *Request) IsVouchedFor() bool {
	if r.admission.config.Issuer != nil {
		return r.bearerToken() != ""
	}
	return r.Header.Get(cmp.Or(r.admission.config.GatewayIDHeader, GatewayHeader)) != ""
}

// Vouched is who a gateway says the caller is, with any invitation that they bring.
func (r *Request) Vouched() (newcomer account.Newcomer, err error) {
	newcomer.Invite, newcomer.Reason, newcomer.DisplayName = r.Params.Word("invite"), r.Params.Text("reason"), r.Params.Text("display_name")
	name, claimed := r.vouchedName(), r.Params.Word("login")
	switch {
	case !r.admission.trustsNames():
		if newcomer.GatewayID, err = r.outsideID(r.Context()); err != nil {
			return newcomer, err
		}
		if claimed != "" {
			newcomer.Login, err = blog.ParseLogin(claimed)
		}
	case name == "":
		err = errNoName
	case claimed != "" && !blog.SameLogin(claimed, name):
		err = errTwoNames
	default:
		newcomer.Login, err = blog.ParseLogin(name)
	}
	return newcomer, err
}

// Reconfirm checks that the caller of a long request may still act.
func (r *Request) Reconfirm() (err error) {
	ctx := cache.Bypass(r.Context())
	switch {
	case r.Caller.Key != "":
		_, err = r.keyCaller(ctx, string(r.Caller.Login))
	case r.admission.config.Gateway:
		r.outside = outsideID{} // Its token may have expired.
		_, err = r.admission.vouchedFor(ctx, r)
	default:
		_, _, err = r.admission.authenticate(ctx, r.Token)
	}
	return err
}

// checkActor keeps the promised order: an unknown login, then a missing caller, then someone else.
func (a *Admission) checkActor(r *Request, route *Route, noCaller error) error {
	claimed := r.Params.Word("login")
	if a.trustsNames() && claimed != "" && !blog.SameLogin(claimed, r.vouchedName()) {
		return errTwoNames
	}
	isOther := claimed != "" && !blog.SameLogin(claimed, string(r.Caller.Login))
	if isOther {
		user, err := a.named(r.Context(), claimed)
		if err != nil {
			return err
		}
		isOther = user.Login != r.Caller.Login
	}
	if !isOther && noCaller == nil || blog.CodeOf(noCaller) == blog.UnknownLogin {
		return noCaller
	}
	if other := r.Params.Word(route.OtherUser); route.OtherUser != "" && other != "" {
		if _, err := a.named(r.Context(), other); err != nil {
			return err
		}
	}
	if noCaller != nil {
		return noCaller
	}
	return errTwoNames
}

func (a *Admission) named(ctx context.Context, typed string) (blog.User, error) {
	login, err := blog.NamedLogin(typed, blog.UnknownLogin)
	if err != nil {
		return blog.User{}, err
	}
	return a.config.Accounts.Get(ctx, login, blog.UnknownLogin)
}
