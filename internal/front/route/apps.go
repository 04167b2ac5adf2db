package route

import (
	"context"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/oauth"
)

// NoApp is the Scope of a route that only people themselves may use. No app can be granted it.
const NoApp blog.Scope = "no app"

// Apps finds the callers for whom apps act.
type Apps interface {
	Authenticate(ctx context.Context, token string) (blog.User, *blog.Grant, error)
}

// authenticate returns the user whose token the request has, and the grant if the token is an app's.
func (a *Admission) authenticate(ctx context.Context, token string) (blog.User, *blog.Grant, error) {
	if oauth.IsAppToken(token) && a.config.Apps != nil {
		return a.config.Apps.Authenticate(ctx, token)
	}
	user, err := a.config.Accounts.Authenticate(ctx, token)
	return user, nil, err
}

// CheckScope holds an app to what it was granted. Where a route needs no caller, an app is a stranger.
func (r *Request) CheckScope(route *Route) error {
	if r.Grant == nil {
		return nil
	}
	needed := route.Scope
	switch {
	case needed != "":
	case route.Method == http.MethodGet:
		needed = blog.ReadScope
	default:
		needed = blog.WriteScope
	}
	if route.Access != Anyone && r.Grant.Scopes.Allow(needed) {
		return nil
	}
	r.Caller, r.Grant = blog.User{}, nil
	switch {
	case route.Access == Anyone:
		return nil
	case needed == NoApp:
		return blog.Errorf(blog.Forbidden, "an app cannot do this; sign in to the web site to do it yourself")
	}
	return blog.Errorf(blog.Forbidden, "this app was not given the scope %s; sign in again and allow it", needed)
}
