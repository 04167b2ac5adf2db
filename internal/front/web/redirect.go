package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/front/route"
)

const (
	// nextParam is where to go after a form.
	nextParam = "next"
	// doneParam picks one of the confirmations. It is never the text itself,
	// or a link could put any words on the site.
	doneParam = "done"
)

var confirmations = map[string]string{
	"posted":          "Posted.",
	"saved":           "Your changes are saved.",
	"deleted":         "The post is deleted.",
	"trashed":         "The post is deleted. You can bring it back from the trash, under Settings.",
	"restored":        "The post is back.",
	"erased":          "The post is gone for good.",
	"emptied":         "The trash is empty.",
	"publishing":      "Publishing has begun, and goes on by itself.",
	"undoing":         "The import is taken back. A large one takes a while to go.",
	"commented":       "Your comment is posted.",
	"comment-deleted": "The comment is deleted.",
	"avatar-removed":  "The avatar is removed.",
	"password":        "Your password is changed, and your other devices are signed out.",
	"signed-out":      "You are signed out.",
	"account-deleted": "Your account and its posts are deleted.",
	"welcome":         "Welcome! Subscribe to a few people to fill your feed.",
	"reported":        "Thank you. The admins have your report.",
	"settled":         "The report is settled.",
	"revoked":         "The invitation is ended.",
	"disconnected":    "The app is disconnected.",
	"suspended":       "The account is suspended, and its posts are hidden.",
	"reinstated":      "The account is active again.",
}

func seeOther(w http.ResponseWriter, path string) error {
	w.Header().Set("Location", path)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

// confirmAt goes to a page that says what was done.
func confirmAt(w http.ResponseWriter, path, done string) error {
	return seeOther(w, path+"?"+doneParam+"="+done)
}

// goNext goes where the form or link asked, if that is on this site.
func goNext(w http.ResponseWriter, r *route.Request) error {
	return seeOther(w, localPath(r.Params.Word(nextParam)))
}

// localPath returns target if it is a path on this site, and else the home page.
// It checks the form that is sent: there a backslash, which browsers read as a
// slash, is escaped, but a %2F may have become the second slash that starts a host.
func localPath(target string) string {
	parsed, err := url.Parse(target)
	if err != nil {
		return "/"
	}
	if path := parsed.String(); strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		return path
	}
	return "/"
}

// here is the page that the person is on, or on their way to.
func here(r *route.Request) string {
	if next := r.Params.Word(nextParam); next != "" || !isNavigation(r) || r.URL.Path == signInPath || r.URL.Path == signUpPath {
		return localPath(next)
	}
	query := r.URL.Query()
	query.Del(doneParam)
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}

func isNavigation(r *route.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}
