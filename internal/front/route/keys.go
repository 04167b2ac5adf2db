package route

import (
	"cmp"
	"context"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
)

var errKeyNeedsLogin = blog.Errorf(blog.InvalidParameter, "login is required: a service key does this as the user whom that names")

// admitKey is admit for a request with a service key. It reads no body before it has checked the key.
func (a *Admission) admitKey(w http.ResponseWriter, r *Request, route *Route) (err error) {
	if r.Caller, err = r.keyCaller(r.Context(), ""); err != nil {
		return cmp.Or(r.Limit(w, route.Class), err)
	}
	if route.Body == form.Streamed {
		form.CopyFieldToQuery(r.Request, "login")
	}
	if err := a.readParams(w, r, route, nil); err != nil {
		return err
	}
	switch login := r.Params.Word("login"); {
	case route.Access == Anyone: // A login there is one to sign up, or in.
		return nil
	case login != "":
		if r.Caller, err = r.keyCaller(r.Context(), login); err != nil {
			return err
		}
		return r.Limit(w, route.Class)
	case route.Access == Actor && !route.ForAdmins:
		return errKeyNeedsLogin
	}
	return nil
}

// keyCaller returns the user as whom the request's key acts. Without a login, that is an admin.
func (r *Request) keyCaller(ctx context.Context, login string) (blog.User, error) {
	admin, err := r.admission.config.Accounts.AuthenticateKey(ctx, r.bearerToken())
	if err != nil {
		return blog.User{}, err
	}
	if login == "" {
		return admin, nil
	}
	user, err := r.admission.actingAs(ctx, login)
	if err != nil {
		return blog.User{}, err
	}
	user.Key = admin.Key
	return user, nil
}
