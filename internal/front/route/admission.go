package route

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Accounts finds callers.
type Accounts interface {
	Authenticate(ctx context.Context, token string) (blog.User, error)
	AuthenticateKey(ctx context.Context, key string) (blog.User, error)
	CheckInvite(ctx context.Context, code string) (blog.Invite, error)
	Identify(ctx context.Context, gatewayID string) (blog.User, error)
	Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
}

// Config is what an Admission needs.
type Config struct {
	Accounts Accounts
	// Apps is nil on a site that takes no app's token.
	Apps    Apps
	Notices cache.Notices
	// Discover is nil unless the site federates. It makes known someone on another server whom a text names.
	Discover func(ctx context.Context, typed string) error
	Limiter  ratelimit.Limiter
	Limits   ratelimit.Rules
	// Gateway means that people sign in elsewhere, so the site has no passwords or tokens of its own.
	Gateway bool
	// GatewayIDHeader, if set, has the gateway's own id for the caller, in place of a name.
	GatewayIDHeader string
	// Issuer, if set, gives that id in a token, in place of a header.
	Issuer      Issuer
	MembersOnly bool
	Proxies     Proxies
	PublicURL   *url.URL
	// CORSOrigins may write to the API from a browser. "*" is any.
	CORSOrigins []string
	// UploadMemory bounds the request bodies being read.
	UploadMemory int64
	Clips        *clip.Converter
	Log          *slog.Logger
	// OnLimited is told of each request that a rate limit refuses.
	OnLimited func(ratelimit.Class)
}

// Admission admits requests to routes.
type Admission struct {
	config                Config
	forms, strangersForms *form.Reader
	largeAnswers          answerGates
	deadTokens            *ratelimit.Memory
	// Routes that honour the cookie take writes from the site itself only.
	ownOrigin, apiOrigins *http.CrossOriginProtection
}

// strangersMemory makes large uploads without a caller take turns.
const strangersMemory = 1 << 20

// NewAdmission fails if an origin is malformed.
func NewAdmission(config Config) (*Admission, error) {
	a := &Admission{
		config:         config,
		forms:          form.NewReader(config.UploadMemory, config.Clips),
		strangersForms: form.NewReader(strangersMemory, config.Clips),
		largeAnswers:   newAnswerGates(),
		deadTokens:     ratelimit.NewMemory(),
		ownOrigin:      http.NewCrossOriginProtection(),
		apiOrigins:     http.NewCrossOriginProtection(),
	}
	for _, origin := range config.CORSOrigins {
		if origin == "*" {
			continue
		}
		if err := a.apiOrigins.AddTrustedOrigin(origin); err != nil {
			return nil, err
		}
	}
	if public := config.PublicURL; public != nil {
		return a, a.ownOrigin.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	return a, nil
}

// Waiting is how many uploads are queued for their turn to be read.
func (a *Admission) Waiting() int { return a.forms.Waiting() }

// Handler serves a route.
func (a *Admission) Handler(route Route) http.Handler {
	if route.Admit == nil {
		route.Admit = a.admit
	}
	if route.Fail == nil {
		route.Fail = func(w http.ResponseWriter, _ *Request, err error) { WriteProblem(w, err) }
	}
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		response := Observe(w)
		response.Route = route.Path
		w.Header().Set("Cache-Control", "private, no-cache")
		ctx, reading := cache.Allow(raw.Context(), a.config.Notices), &turn{answerGates: a.largeAnswers, request: raw.Context(), response: response}
		isRead := raw.Method == http.MethodGet || raw.Method == http.MethodHead
		if isRead {
			ctx = budget.With(ctx, reading)
		}
		r := &Request{Request: raw.WithContext(ctx), admission: a}
		defer r.Params.Release()

		err := route.Admit(response, r, &route)
		if response.Caller = r.Caller; err == nil {
			r.Request, err = a.discover(r, &route)
		}
		switch {
		case err != nil:
		case isRead:
			err = reading.run(route.Handle, r)
		default:
			err = route.Handle(response, r)
		}
		if err == nil {
			return
		}
		if StatusOf(err) >= http.StatusInternalServerError && raw.Context().Err() == nil {
			a.config.Log.ErrorContext(r.Context(), "request failed", "error", err)
		}
		if response.Status != 0 {
			panic(http.ErrAbortHandler) // Half a body must not pass for a whole one.
		}
		w.Header().Del("Link")
		w.Header().Del("Content-Disposition")
		route.Fail(response, r, err)
	})
}

// discover lets a member name anyone on another server. It returns the request to go on with, whose caches have heard of them.
func (a *Admission) discover(r *Request, route *Route) (*http.Request, error) {
	if a.config.Discover == nil || r.Caller.Login == "" {
		return r.Request, nil
	}
	named := cmp.Or(r.PathText("login"), r.Params.Word(route.OtherUser))
	if !strings.Contains(named, "@") {
		return r.Request, nil
	}
	return r.WithContext(cache.Renew(r.Context())), a.config.Discover(r.Context(), named)
}

// admit reads the body as late as it can, so that most refusals are cheap.
func (a *Admission) admit(w http.ResponseWriter, r *Request, route *Route) error {
	if err := a.checkOrigin(r, route); err != nil {
		return err
	}
	if route.Access == Anyone && route.Class == "" && r.Method != http.MethodPost && !route.Cookie {
		return nil
	}
	if route.Keys && account.IsServiceKey(r.bearerToken()) {
		return a.admitKey(w, r, route)
	}
	namedInParams := a.trustsNames() && !route.Unguarded && !r.IsVouchedFor()
	if namedInParams {
		if route.Body == form.Streamed {
			form.CopyFieldToQuery(r.Request, "login")
		}
		if err := a.readParams(w, r, route, nil); err != nil {
			return err
		}
	}
	var noCaller error
	if r.Caller, noCaller = a.identify(r, route); StatusOf(noCaller) >= http.StatusInternalServerError {
		return noCaller
	}
	if err := r.Limit(w, route.Class); err != nil {
		return err
	}
	if err := r.CheckScope(route); err != nil {
		return err
	}
	// An app must learn that its token has expired, and not be shown what a stranger sees.
	if route.Access == Viewer && r.outside.err != nil {
		return r.outside.err
	}
	if a.config.MembersOnly && route.Access != Anyone && noCaller != nil && !isSigned(r, route) {
		if blog.CodeOf(noCaller) == blog.UnknownLogin {
			return visibility.ErrMembersOnly
		}
		return noCaller
	}
	if !namedInParams {
		if err := a.readParams(w, r, route, noCaller); err != nil {
			return err
		}
	}
	if route.Access != Actor {
		return nil
	}
	return a.checkActor(r, route, noCaller)
}

func isSigned(r *Request, route *Route) bool {
	return route.Signed && r.URL.Query().Get(post.SignatureParam) != ""
}

// readParams reads a stranger's upload, which will be refused, only for what chooses the
// refusal or gives a form its text back. It then takes no room from members' uploads.
func (a *Admission) readParams(w http.ResponseWriter, r *Request, route *Route, noCaller error) (err error) {
	forms, spec := a.forms, form.Spec{Body: route.Body, Lists: route.Lists}
	if noCaller != nil && (route.Body == form.Upload || route.Body == form.Media) {
		forms, spec.Body = a.strangersForms, form.Upload
		if r.URL.Query().Get("login") != "" || route.Body == form.Media && r.ContentLength > form.MaxUploadBody {
			spec.Body = form.Streamed
		}
	}
	r.Params, err = forms.Read(w, r.Request, spec)
	return err
}

// ReadParams fills in Params, for a front that admits its own requests.
func (r *Request) ReadParams(w http.ResponseWriter, spec form.Spec) (err error) {
	r.Params, err = r.admission.forms.Read(w, r.Request, spec)
	return err
}

func (a *Admission) checkOrigin(r *Request, route *Route) error {
	protection := a.apiOrigins
	switch {
	case route.Cookie:
		protection = a.ownOrigin
	case (!a.config.Gateway || a.config.Issuer != nil) && slices.Contains(a.config.CORSOrigins, "*"):
		return nil // A token, unlike a gateway's word, is never sent unasked.
	}
	if protection.Check(r.Request) != nil && a.ownOrigin.Check(r.Request) != nil {
		return blog.Errorf(blog.Forbidden, "this request came from a page on another site, which --cors-origin does not allow")
	}
	return nil
}
