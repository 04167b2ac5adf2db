package web

import (
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

// heldParam carries a form that was sent while signed out through the sign-in
// page, as its address with its fields for a query. Scripts have no need of it.
const heldParam = "held"

// typedFields are those whose text is worth holding. A password never is.
var typedFields = []string{"display_name", "bio", "caption", form.AltParam, "warning", "text", "reason", "about", "rules", "contact", "title"}

// hold returns the request's form for heldParam, or "" if nothing was typed in it.
func hold(r *route.Request) string {
	fields := url.Values{}
	keep := func(names ...string) {
		for _, name := range names {
			if texts := r.Params.Texts(name); texts != nil {
				fields[name] = texts
			}
		}
	}
	if keep(typedFields...); len(fields) == 0 {
		return ""
	}
	keep(senderParam, nextParam, keyParam, versionParam, form.VisibilityParam, "sensitive", "post", "post_login", "comment")
	return (&url.URL{Path: r.URL.Path, RawQuery: fields.Encode()}).String()
}

// heldForm is one to look over and send again.
type heldForm struct {
	Action        string
	Typed, Hidden []heldField
}

type heldField struct{ Name, Text string }

func (f heldField) Label() words.Text { return words.Capitalized(fieldLabels[f.Name].With()) }

// resume shows a held form to someone who has just signed in. It sends nothing, as they may be someone else.
func (h *handler) resume(w http.ResponseWriter, r *route.Request, held string) error {
	address, _ := url.Parse(localPath(held)) // It has just been parsed.
	fields := address.Query()
	if address.Path == composePath {
		return h.render(w, r, http.StatusOK, h.composeForm(fields))
	}
	shown := heldForm{Action: address.EscapedPath()}
	for _, name := range typedFields {
		for _, text := range fields[name] {
			shown.Typed = append(shown.Typed, heldField{name, text})
		}
		fields.Del(name)
	}
	for name := range fields {
		shown.Hidden = append(shown.Hidden, heldField{name, fields.Get(name)})
	}
	return h.render(w, r, http.StatusOK, page{Template: "held", Title: words.New("Not sent yet"), Data: shown})
}
