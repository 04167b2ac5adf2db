// Package route admits requests for every front: it finds the caller, applies
// limits, and turns errors into statuses.
package route

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

// Access is who may use a route.
type Access int

const (
	// Actor routes need a caller, whom a login parameter must agree with.
	Actor Access = iota
	// Viewer routes are public, unless the site is for members only.
	Viewer
	// Anyone is for signing in and up, assets and health.
	Anyone
)

// Route is one method on one path. A GET route answers HEAD too.
type Route struct {
	Method, Path string
	Access       Access
	// Class is the rate limit that applies, if any.
	Class ratelimit.Class
	// Body is what the request's body may hold.
	Body form.Body
	// Lists names the parameters that may have several values, besides images and alt texts.
	Lists []string
	// Signed lets an address with a signature past a members-only site's door. The handler checks it.
	Signed bool
	// Unguarded marks a route that a gateway may let through without signing anyone in.
	// Only its header then names a caller, since a parameter is the stranger's own word.
	Unguarded bool
	// HasPage sends a browser to the page that shows the same thing.
	HasPage bool
	// Cookie lets the session cookie stand for a token.
	Cookie bool
	// Keys lets a service key act as the user whom login names. ForAdmins also lets one that names nobody use an Actor route.
	Keys, ForAdmins bool
	// Scope is what an app's token must allow. Unless set, that is read for a GET, and otherwise write.
	Scope blog.Scope
	// Admit is for a front that has its own way to identify callers. It sets the request's
	// Caller and Params, and applies the route's Access, Class and Scope.
	Admit func(w http.ResponseWriter, r *Request, route *Route) error
	// OtherUser is a parameter that names a user besides the caller. Like
	// login, an unknown one is reported before a missing token is.
	OtherUser string
	Handle    HandleFunc
	// Fail answers with an error. It is WriteProblem unless set.
	Fail func(w http.ResponseWriter, r *Request, err error)
}

// HandleFunc answers an admitted request, or returns why it cannot.
type HandleFunc = func(w http.ResponseWriter, r *Request) error

// SessionCookie holds a token for the web pages.
const SessionCookie = "img2web_session"

// Request is an admitted request.
type Request struct {
	*http.Request
	// Params is empty in a Fail for a request that was refused before they were read.
	Params form.Params
	// Caller is active, or else nobody. An Actor route always has one, with a login unless the route is ForAdmins.
	Caller blog.User
	// Token is the caller's, if they have one.
	Token string
	// Grant is set if the token is an app's.
	Grant *blog.Grant

	admission *Admission
	outside   outsideID
}

// PathText returns a variable of the path.
func (r *Request) PathText(name string) string { return mux.Vars(r.Request)[name] }

// PathLogin returns the {login} of the path, which may not exist.
func (r *Request) PathLogin() (blog.Login, error) {
	return blog.NamedLogin(r.PathText("login"), blog.NotFound)
}

// PathAlbum returns the {login} and {album} of the path.
func (r *Request) PathAlbum() (album blog.AlbumRef, err error) {
	if album.Owner, err = r.PathLogin(); err != nil {
		return album, err
	}
	album.ID, err = r.PathID("album")
	return album, err
}

// PathID returns an id in the path. What cannot be one is not found.
func (r *Request) PathID(name string) (blog.ID, error) {
	id, err := blog.ParseID(r.PathText(name))
	if err != nil {
		err = blog.Recode(err, blog.NotFound, nil)
	}
	return id, err
}

// PathPost returns the {login} and {id} of the path.
func (r *Request) PathPost() (blog.Login, blog.PostID, error) {
	author, err := r.PathLogin()
	if err != nil {
		return "", blog.PostID{}, err
	}
	id, err := r.PathID("id")
	return author, blog.PostID(id), err
}

// PathRef is PathPost as one value.
func (r *Request) PathRef() (blog.PostRef, error) {
	author, id, err := r.PathPost()
	return blog.PostRef{Author: author, ID: id}, err
}

// PathIndex returns a number in the path, or -1.
func (r *Request) PathIndex(name string) int {
	index, err := strconv.ParseUint(r.PathText(name), 10, 16)
	if err != nil {
		return -1
	}
	return int(index)
}

// IsSecure reports whether people reach the site by HTTPS.
func (r *Request) IsSecure() bool {
	if public := r.admission.config.PublicURL; public != nil {
		return public.Scheme == "https"
	}
	return r.TLS != nil || r.admission.config.Proxies.sent(r.Request) && r.Header.Get("X-Forwarded-Proto") == "https"
}

// Origin is the site's address as people reach it, with no slash at the end.
func (r *Request) Origin() string {
	host := r.Host
	if public := r.admission.config.PublicURL; public != nil {
		host = public.Host
	}
	if r.IsSecure() {
		return "https://" + host
	}
	return "http://" + host
}

// TrashQuery ends the address of a picture in the caller's trash. The usual address is gone for them too.
const TrashQuery = "trash=true"

// IsForTrash reports whether the request has TrashQuery.
func (r *Request) IsForTrash() bool { return r.Params.Word("trash") == "true" }

// KeepOneRange makes a request for several ranges one for the whole file, as a server may. The
// parts of such an answer would be read by another goroutine, and their number has no bound.
func (r *Request) KeepOneRange() {
	if strings.Contains(r.Header.Get("Range"), ",") {
		r.Header.Del("Range")
	}
}
