package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

// The services name fields as the API does, and the forms label them for people.
var fieldLabels = map[string]words.Format{
	"about":        "the description",
	"contact":      "the contact",
	"rules":        "the list of rules",
	"alt":          "the description",
	"bio":          "the bio",
	"caption":      "the caption",
	"display_name": "the name",
	"image":        "the picture",
	"login":        "a login",
	"new_password": "the new password",
	"password":     "the password",
	"q":            "the search",
	"reason":       "the reason",
	"text":         "the text",
	"title":        "the title",
	"warning":      "the warning",
}

// saidError is a refusal that the pages have put in words of their own.
type saidError struct {
	error
	words words.Text
}

func (e saidError) Unwrap() error { return e.error }

// inPlainWords makes a sentence of an error.
func inPlainWords(err error) words.Text {
	if said, isSaid := errors.AsType[saidError](err); isSaid {
		return said.words
	}
	return words.Sentence(reasonOf(err))
}

// reasonOf is an error's message, with a field that starts it named as the forms do.
func reasonOf(err error) words.Text {
	known := blog.ErrorOf(err)
	args := slices.Clone(known.Args)
	if strings.HasPrefix(known.Format, "%s ") {
		if label, isField := fieldLabels[fmt.Sprint(args[0])]; isField {
			args[0] = label
		}
	}
	return words.Format(known.Format).With(args...)
}

// failInJSON answers a script, which shows the reason as it comes.
func (h *handler) failInJSON(w http.ResponseWriter, r *route.Request, err error) {
	route.WriteProblem(w, blog.Errorf(blog.CodeOf(err), "%s", h.LanguageOf(r).Say(reasonOf(err))))
}
