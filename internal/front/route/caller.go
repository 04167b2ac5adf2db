package route

import (
	"context"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// GatewayHeader names the caller in gateway mode.
const GatewayHeader = "X-Forwarded-User"

var (
	errNoToken     = blog.Errorf(blog.Unauthenticated, "sign in, and send the token as Authorization: Bearer <token>")
	errNoName      = blog.Errorf(blog.Unauthenticated, "name the caller in the %s header or the login parameter", GatewayHeader)
	errMembersOnly = blog.Errorf(blog.Unauthenticated, "this site is for its members only")
	errTwoNames    = blog.Errorf(blog.Forbidden, "the login parameter names someone other than the caller")
)

// identify returns the caller, or why there is none.
func (d *Desk) identify(r *Request, route *Route) (blog.User, error) {
	if d.config.Gateway {
		return d.vouchedFor(r.Context(), r)
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		r.Token = strings.TrimSpace(token)
	} else if route.Cookie {
		if cookie, err := r.Cookie(SessionCookie); err == nil {
			r.Token = cookie.Value
		}
	}
	if r.Token == "" {
		return blog.User{}, errNoToken
	}
	return d.config.Accounts.Authenticate(r.Context(), r.Token)
}

func (d *Desk) vouchedFor(ctx context.Context, r *Request) (blog.User, error) {
	name := r.vouchedName()
	if name == "" {
		return blog.User{}, errNoName
	}
	user, err := d.named(ctx, name)
	if err == nil && !user.IsActive() {
		return blog.User{}, blog.ErrSuspended
	}
	return user, err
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

// VouchedLogin is who a gateway says the caller is. They may have no account yet.
func (r *Request) VouchedLogin() (blog.Login, error) {
	name := r.vouchedName()
	if name == "" {
		return "", errNoName
	}
	if claimed := r.Params.Word("login"); claimed != "" && !sameLogin(claimed, name) {
		return "", errTwoNames
	}
	return blog.ParseLogin(name)
}

// Reconfirm checks that the caller of a long request may still act.
func (r *Request) Reconfirm() (err error) {
	ctx := cache.Bypass(r.Context())
	if r.desk.config.Gateway {
		_, err = r.desk.vouchedFor(ctx, r)
	} else {
		_, err = r.desk.config.Accounts.Authenticate(ctx, r.Token)
	}
	return err
}

// checkActor keeps the promised order: an unknown login, then a missing caller, then someone else.
func (d *Desk) checkActor(r *Request, route *Route, whyNobody error) error {
	claimed := r.Params.Word("login")
	if d.config.Gateway && claimed != "" && !sameLogin(claimed, r.vouchedName()) {
		return errTwoNames
	}
	isOther := claimed != "" && !sameLogin(claimed, string(r.Caller.Login))
	if isOther {
		if _, err := d.named(r.Context(), claimed); err != nil {
			return err
		}
	}
	if !isOther && whyNobody == nil || blog.CodeOf(whyNobody) == blog.UnknownLogin {
		return whyNobody
	}
	if other := r.Params.Word(route.OtherUser); route.OtherUser != "" && other != "" {
		if _, err := d.named(r.Context(), other); err != nil {
			return err
		}
	}
	if whyNobody != nil {
		return whyNobody
	}
	return errTwoNames
}

func (d *Desk) named(ctx context.Context, typed string) (blog.User, error) {
	login, err := loginOrMissing(typed, blog.UnknownLogin)
	if err != nil {
		return blog.User{}, err
	}
	return d.config.Accounts.Get(ctx, login, blog.UnknownLogin)
}

func sameLogin(a, b string) bool {
	if a == b {
		return true
	}
	loginA, errA := blog.ParseLogin(a)
	loginB, errB := blog.ParseLogin(b)
	return errA == nil && errB == nil && loginA == loginB
}
