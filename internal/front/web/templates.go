package web

import (
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/img2web/img2web/internal/words"
)

//go:embed templates
var templateFiles embed.FS

// templates has, for each language, a set for each file in templates/pages, which defines "main" for the layout.
var templates = func() map[*words.Language]func() map[string]*template.Template {
	all := map[*words.Language]func() map[string]*template.Template{}
	for _, language := range words.All {
		all[language] = sync.OnceValue(func() map[string]*template.Template { return parseTemplates(speaker{language}) })
	}
	return all
}()

// speaker has the templates' functions that depend on the language.
type speaker struct{ *words.Language }

// text says an English format with its values.
func (s speaker) text(format words.Format, args ...any) string { return s.Say(format.With(args...)) }

// markup is text for a format that has some. Its values are escaped, unless they are markup too.
func (s speaker) markup(format words.Format, args ...any) template.HTML {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case template.HTML, int, int64:
		case words.Text:
			args[i] = template.HTMLEscapeString(s.Say(arg))
		default:
			args[i] = template.HTMLEscaper(arg)
		}
	}
	return template.HTML(s.text(format, args...)) //nolint:gosec // The format is the site's own.
}

func (s speaker) time(m moment) template.HTML {
	var isDate template.HTML
	if m.IsDate() {
		isDate = " data-date"
	}
	return s.markup(timeElement, m.Timestamp(), isDate, m.Label())
}

const timeElement = `<time datetime="%s"%s>%s</time>`

func parseTemplates(s speaker) map[string]*template.Template {
	funcs := template.FuncMap{
		"asset": assetPath, "random": rand.Text, "size": words.Size[int64], "lang": func() string { return s.Code },
		"t": s.text, "markup": s.markup, "say": s.Say, "stored": s.SayStored, "time": s.time,
		"sentence": func(stored string) string { return s.Say(words.Sentence(words.Verbatim(s.SayStored(stored)))) },
	}
	common := template.Must(template.New("layout.html").Funcs(funcs).ParseFS(templateFiles, "templates/*.html"))
	files, _ := fs.Glob(templateFiles, "templates/pages/*.html") // Only a malformed pattern fails.
	sets := map[string]*template.Template{}
	for _, file := range files {
		sets[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(common.Clone()).ParseFS(templateFiles, file))
	}
	addSections(sets["settings"], "templates/settings/*.html")
	return sets
}

// addSections defines "sections" as all the files that match, in the order of their names.
func addSections(set *template.Template, pattern string) {
	files, _ := fs.Glob(templateFiles, pattern) // Only a malformed pattern fails.
	var calls strings.Builder
	for _, file := range files {
		fmt.Fprintf(&calls, "{{template %q .}}", path.Base(file))
	}
	template.Must(template.Must(set.ParseFS(templateFiles, pattern)).New("sections").Parse(calls.String()))
}
