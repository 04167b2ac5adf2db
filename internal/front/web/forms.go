package web

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

const (
	// senderParam is the account that a form was drawn for.
	senderParam = "as"
	// keyParam makes a form that is sent twice count once.
	keyParam = "key"
	// versionParam stands for the texts that a form for editing started from.
	versionParam = "version"
)

// forSameAccount refuses a form that was drawn for one account and arrives with another's cookie.
func forSameAccount(handle handleFunc) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		if sender := r.Params.Word(senderParam); sender != "" && isSignedIn(r) && sender != string(r.Caller.Login) {
			return blog.Errorf(blog.Forbidden, "this page was opened as @%.64s, but you are now signed in as @%s, so nothing was changed; reload the page", sender, r.Caller.Login)
		}
		return handle(w, r)
	}
}

// formKey is the idempotency key of a form with the "once" template, or "".
func formKey(r *route.Request) string {
	if key := r.Params.Word(keyParam); key != "" {
		return fmt.Sprintf("form %.64s", key)
	}
	return ""
}

func digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:8])
}

// wouldEraseAnEdit reports whether the stored texts have changed since the form was drawn, to something other than it sends.
func wouldEraseAnEdit(r *route.Request, stored, typed []string) bool {
	version := r.Params.Word(versionParam)
	return version != "" && version != digest(stored...) && !slices.Equal(stored, typed)
}

// confirmation is a grave step, as the "confirm" template sees one.
type confirmation struct {
	Visit visit
	// Label opens the Warning, whose button says Verb and posts to Action.
	Action, Label, Warning, Verb string
}

func (v visit) Confirm(action, label, warning, verb string) confirmation {
	return confirmation{v, action, label, warning, verb}
}

func (c confirmation) ID() string { return c.Visit.ElementID("confirm", digest(c.Action)) }
