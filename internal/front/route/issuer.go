package route

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Issuer checks the tokens of an app's own sign-in.
type Issuer interface {
	Subject(ctx context.Context, token string) (string, error)
}

var errNoJWT = blog.Errorf(blog.Unauthenticated, "send a token from the site's issuer as Authorization: Bearer <token>")

// outsideID is the verdict on a request's token, which is checked once.
type outsideID struct {
	subject string
	err     error
}

// outsideID returns the id by which the gateway, or the issuer of tokens, knows the caller.
func (r *Request) outsideID(ctx context.Context) (string, error) {
	config := &r.admission.config
	switch {
	case config.Issuer == nil && r.IsVouchedFor():
		return r.Header.Get(config.GatewayIDHeader), nil
	case config.Issuer == nil:
		return "", errNoID
	case !r.IsVouchedFor():
		return "", errNoJWT
	case r.outside.subject == "" && r.outside.err == nil:
		r.outside.subject, r.outside.err = config.Issuer.Subject(ctx, r.bearerToken())
	}
	return r.outside.subject, r.outside.err
}
