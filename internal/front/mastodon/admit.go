package mastodon

import (
	"net/http"

	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/oauth"
)

// admit identifies a caller by a token alone. Since any origin may call these
// routes, it never takes a gateway's word or a cookie, which a browser sends unasked.
func (h *handler) admit(w http.ResponseWriter, r *route.Request, served *route.Route) error {
	var noCaller error
	if r.Caller, noCaller = r.Bearer(served); route.StatusOf(noCaller) >= http.StatusInternalServerError {
		return noCaller
	}
	if err := r.Limit(w, served.Class); err != nil {
		return err
	}
	// An app whose access has ended must be told so, and not be shown what a stranger sees.
	hasBadToken := r.Token != "" && !oauth.IsOwnToken(r.Token)
	needsCaller := served.Access == actor || served.Access == viewer && (h.MembersOnly || hasBadToken)
	if needsCaller && noCaller != nil {
		return noCaller
	}
	if err := r.CheckScope(served); err != nil {
		return err
	}
	return r.ReadParams(w, form.Spec{Body: served.Body, Nested: true})
}
