package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	// nextParam is where to go after a form.
	nextParam = "next"
	// doneParam picks one of the confirmations. It is never the text itself,
	// or a link could put any words on the site.
	doneParam = "done"
	// atParam repeats a redirect's fragment, which a script that sent the form is not told.
	atParam = "at"
)

var confirmations = map[string]words.Format{
	"posted":          "Posted.",
	"held":            "Saved. Others will see it once a moderator has approved it.",
	"applied":         "Thank you. Once a moderator has approved your account, you can sign in.",
	"following":       "They are being asked, a few each second.",
	"moving":          "Your followers are being sent to your new account.",
	"admitted":        "They are admitted, and can sign in.",
	"declined":        "They are declined.",
	"released":        "Published.",
	"rejected":        "Rejected. The authors are told.",
	"roles":           "The roles are changed.",
	"many-suspended":  "The accounts are suspended, and their posts are hidden.",
	"member-deleted":  "The account and its posts are deleted.",
	"saved":           "Your changes are saved.",
	"deleted":         "The post is deleted.",
	"restored":        "The post is back.",
	"erased":          "The post is gone for good.",
	"emptied":         "The trash is empty.",
	"publishing":      "Publishing has begun, and goes on by itself.",
	"undoing":         "The import is taken back. A large one takes a while to go.",
	"commented":       "Your comment is posted.",
	"comment-deleted": "The comment is deleted.",
	"avatar-removed":  "The avatar is removed.",
	"password":        "Your password is changed, your other devices are signed out, and your apps are disconnected.",
	"signed-out":      "You are signed out.",
	"account-deleted": "Your account and its posts are deleted.",
	"welcome":         "Welcome! Subscribe to a few people to fill your feed.",
	"reported":        "Thank you. The moderators have your report.",
	"settled":         "The report is settled.",
	"revoked":         "The invitation is ended.",
	"disconnected":    "The app is disconnected.",
	"suspended":       "The account is suspended, and its posts are hidden.",
	"album-made":      "The album is made.",
	"album-deleted":   "The album is deleted. Its posts stay.",
	"album-added":     "They are in the album.",
	"album-removed":   "They are out of the album.",
	"push-on":         "This device will be told.",
	"push-off":        "This device will no longer be told.",
	"set-up":          "Welcome! You are the site’s admin. Now invite the others.",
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

// showAt goes to an element of the page at an address, which says what was done, if anything.
func showAt(w http.ResponseWriter, address, element, done string) error {
	target, err := url.Parse(address)
	if err != nil {
		return err
	}
	query := target.Query()
	if query.Set(atParam, element); done != "" {
		query.Set(doneParam, done)
	}
	target.RawQuery, target.Fragment = query.Encode(), element
	return seeOther(w, target.String())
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

// waysIn are the pages that are of no use to someone who has signed in.
var waysIn = []string{signInPath, signUpPath, route.ResetPath}

// here is the page that the person is on, or on their way to.
func here(r *route.Request) string {
	if next := r.Params.Word(nextParam); next != "" || !isNavigation(r) || slices.Contains(waysIn, r.URL.Path) {
		return localPath(next)
	}
	query := r.URL.Query()
	query.Del(doneParam)
	query.Del(atParam)
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}

func isNavigation(r *route.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}
