package route

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

// Accounts finds callers.
type Accounts interface {
	Authenticate(ctx context.Context, token string) (blog.User, error)
	Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
}

// Config is what a Desk needs.
type Config struct {
	Accounts Accounts
	Notices  cache.Notices
	Limiter  ratelimit.Limiter
	Limits   ratelimit.Rules
	// Gateway trusts the caller's name, and has no passwords or tokens.
	Gateway     bool
	MembersOnly bool
	Proxies     Proxies
	PublicURL   *url.URL
	// CORSOrigins may write to the API from a browser. "*" is any.
	CORSOrigins []string
	// UploadMemory bounds the request bodies being read.
	UploadMemory int64
	Log          *slog.Logger
	// OnLimited is told of each request that a rate limit refuses.
	OnLimited func(ratelimit.Class)
}

// Desk admits requests to routes.
type Desk struct {
	config Config
	bodies *bodies
	// Routes that honour the cookie take writes from the site itself only.
	ownOrigin, apiOrigins *http.CrossOriginProtection
}

// NewDesk fails if an origin is malformed.
func NewDesk(config Config) (*Desk, error) {
	d := &Desk{
		config:     config,
		bodies:     newBodies(config.UploadMemory),
		ownOrigin:  http.NewCrossOriginProtection(),
		apiOrigins: http.NewCrossOriginProtection(),
	}
	for _, origin := range config.CORSOrigins {
		if origin == "*" {
			continue
		}
		if err := d.apiOrigins.AddTrustedOrigin(origin); err != nil {
			return nil, err
		}
	}
	if public := config.PublicURL; public != nil {
		return d, d.ownOrigin.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	return d, nil
}

// Waiting is how many uploads are queued for their turn to be read.
func (d *Desk) Waiting() int { return d.bodies.turns.Waiting() }

// Handler serves a route.
func (d *Desk) Handler(route Route) http.Handler {
	if route.Fail == nil {
		route.Fail = func(w http.ResponseWriter, _ *Request, err error) { WriteProblem(w, err) }
	}
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		response := Observe(w)
		response.Route = route.Path
		w.Header().Set("Cache-Control", "private, no-cache")
		r := &Request{Request: raw.WithContext(cache.Allow(raw.Context(), d.config.Notices)), desk: d}
		defer r.Params.release()

		err := d.admit(response, r, &route)
		if err == nil {
			err = route.Handle(response, r)
		}
		if err == nil {
			return
		}
		if StatusOf(err) >= http.StatusInternalServerError && raw.Context().Err() == nil {
			d.config.Log.ErrorContext(r.Context(), "request failed", "error", err)
		}
		if response.Status != 0 {
			panic(http.ErrAbortHandler) // Half a body must not pass for a whole one.
		}
		w.Header().Del("Link")
		w.Header().Del("Content-Disposition")
		route.Fail(response, r, err)
	})
}

// admit reads the body as late as it can, so that most refusals are cheap.
func (d *Desk) admit(w http.ResponseWriter, r *Request, route *Route) error {
	if err := d.checkOrigin(r, route); err != nil {
		return err
	}
	if route.Access == Anyone && route.Class == "" && r.Method != http.MethodPost && !route.Cookie {
		return nil
	}
	namedInParams := d.config.Gateway && r.Header.Get(GatewayHeader) == ""
	var whyNobody error
	if namedInParams {
		if err := d.readParams(w, r, route); err != nil {
			return err
		}
	}
	if r.Caller, whyNobody = d.identify(r, route); StatusOf(whyNobody) >= http.StatusInternalServerError {
		return whyNobody
	}
	if err := d.limit(w, r, route.Class); err != nil {
		return err
	}
	if d.config.MembersOnly && route.Access != Anyone && whyNobody != nil {
		if blog.CodeOf(whyNobody) == blog.UnknownLogin {
			return errMembersOnly
		}
		return whyNobody
	}
	if !namedInParams {
		if err := d.readParams(w, r, route); err != nil {
			return err
		}
	}
	if route.Access != Actor {
		return nil
	}
	return d.checkActor(r, route, whyNobody)
}

func (d *Desk) checkOrigin(r *Request, route *Route) error {
	protection := d.apiOrigins
	switch {
	case route.Cookie:
		protection = d.ownOrigin
	case !d.config.Gateway && slices.Contains(d.config.CORSOrigins, "*"):
		return nil // A token, unlike a gateway's word, is never sent unasked.
	}
	if protection.Check(r.Request) != nil && d.ownOrigin.Check(r.Request) != nil {
		return blog.Errorf(blog.Forbidden, "this request came from a page on another site, which --cors-origin does not allow")
	}
	return nil
}
