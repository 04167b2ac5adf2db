package web

import (
	"strings"

	"github.com/img2web/img2web/internal/front/route"
)

// Browsers send each line break as CRLF, which would count as two characters.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// tidy returns a form's text as its writer meant it.
func tidy(typed string) string { return strings.TrimSpace(lineBreaks.Replace(typed)) }

func tidyAll(typed []string) (texts []string) {
	for _, text := range typed {
		texts = append(texts, tidy(text))
	}
	return texts
}

// typedLogin allows the @ that the pages show before a login.
func typedLogin(r *route.Request, field string) string {
	return strings.TrimPrefix(r.Params.Word(field), "@")
}
