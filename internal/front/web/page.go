package web

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/img2web/img2web/internal/front/route"
)

// Pictures may be blobs, for previews, and data URLs, for placeholders.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates
var templateFiles embed.FS

// templates has a set for each file in templates/pages, which defines "main" for the layout.
var templates = parseTemplates()

func parseTemplates() map[string]*template.Template {
	common := template.Must(template.New("layout.html").Funcs(template.FuncMap{"asset": assetPath}).ParseFS(templateFiles, "templates/*.html"))
	files, _ := fs.Glob(templateFiles, "templates/pages/*.html") // Only a malformed pattern fails.
	sets := map[string]*template.Template{}
	for _, file := range files {
		sets[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(common.Clone()).ParseFS(templateFiles, file))
	}
	return sets
}

// page is what a handler has to show.
type page struct {
	Template, Title string
	// Section is the entry of the navigation that the page belongs to, if any.
	Section string
	Preview *linkPreview
	Atom    string
	Problem string
	Data    any
}

// linkPreview is what other sites show for a link to the page. Its URLs are absolute.
type linkPreview struct {
	URL, Description string
	Image, ImageAlt  string
	Width, Height    int
}

func (l *linkPreview) illustrate(origin string, cover picture) {
	l.Image, l.ImageAlt, l.Width, l.Height = origin+cover.FullPath, cover.Alt, cover.Full.Width, cover.Full.Height
}

// frame is a page and what surrounds it.
type frame struct {
	page
	// Caller is nil for a stranger.
	Caller *person
	// Here is where to come back to after signing in or sending a form.
	Here         string
	Confirmation string

	Gateway, MembersOnly, SignupClosed bool
}

// show serves the page that build returns.
func (h *handler) show(build func(*route.Request) (page, error)) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		built, err := build(r)
		if err != nil {
			return err
		}
		return h.render(w, r, http.StatusOK, built)
	}
}

func (h *handler) render(w http.ResponseWriter, r *route.Request, status int, shown page) error {
	whole := frame{
		page:         shown,
		Here:         here(r),
		Confirmation: confirmations[r.Params.Word(doneParam)],
		Gateway:      h.Gateway,
		MembersOnly:  h.MembersOnly,
		SignupClosed: h.SignupClosed,
	}
	if isSignedIn(r) {
		whole.Caller = &person{r.Caller}
	}
	var body bytes.Buffer
	if err := templates[shown.Template].Execute(&body, whole); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // It fails only if the client has left.
	return nil
}

func isSignedIn(r *route.Request) bool { return r.Caller.IsActive() }
