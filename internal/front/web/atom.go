package web

import (
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	atomType    = "application/atom+xml"
	atomEntries = 20
)

var atomContent = template.Must(template.New("").Funcs(template.FuncMap{"lines": strings.Lines}).Parse(
	`{{if .Card.IsCovered}}<p><a href="{{.Origin}}{{.Card.PagePath}}">See the covered pictures</a></p>{{end}}` +
		`{{range .Pictures}}<p><img src="{{.FullURL $.Origin}}" width="{{.Full.Width}}" height="{{.Full.Height}}" alt="{{.Alt}}"></p>{{end}}` +
		`{{range lines .Card.Blurb}}<p dir="auto">{{range $.Card.Visit.Spans .}}` +
		`{{if .Href}}<a href="{{if not .IsOutside}}{{$.Origin}}{{end}}{{.Href}}">{{.Text}}</a>{{else}}{{.Text}}{{end}}` +
		`{{end}}</p>{{end}}`))

// atomFeed has room for two links, which the library's feed has not.
type atomFeed struct {
	*feeds.AtomFeed
	Links []feeds.AtomLink `xml:"link"`
}

func (f atomFeed) FeedXml() any { return f } //nolint:revive // The library's interface spells it so.

func (h *handler) atom(w http.ResponseWriter, r *route.Request) error {
	author, err := h.pathUser(r)
	if err != nil {
		return err
	}
	found, err := h.Feed.Page(r.Context(), r.Caller, feed.By(author.Login), blog.PageQuery{Limit: atomEntries})
	if err != nil {
		return err
	}
	atom := newAtomFeed(h.SiteName, r.Origin(), person{author})
	for _, post := range h.cardsBy(r, author, found.Posts...) {
		entry, err := newAtomEntry(r.Origin(), post)
		if err != nil {
			return err
		}
		atom.Entries, atom.Updated = append(atom.Entries, entry), max(atom.Updated, entry.Updated)
	}
	document, err := feeds.ToXML(atom)
	if err != nil {
		return err
	}
	w.Header().Set("ETag", `"`+digest(document)+`"`)
	w.Header().Set("Content-Type", atomType+"; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	http.ServeContent(w, r.Request, "", time.Time{}, strings.NewReader(document))
	return nil
}

func newAtomFeed(siteName, origin string, author person) atomFeed {
	return atomFeed{
		AtomFeed: &feeds.AtomFeed{
			Xmlns:    "http://www.w3.org/2005/Atom",
			Id:       origin + author.Path(),
			Title:    author.Name() + " · " + siteName,
			Subtitle: author.Bio,
			// A date is required, and that of a feed without posts should not keep changing.
			Updated: time.Unix(0, 0).UTC().Format(time.RFC3339),
			Author:  &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: author.Name(), Uri: origin + author.Path()}},
		},
		Links: []feeds.AtomLink{
			{Rel: "alternate", Type: "text/html", Href: origin + author.Path()},
			{Rel: "self", Type: atomType, Href: origin + author.AtomPath()},
		},
	}
}

func newAtomEntry(origin string, post card) (*feeds.AtomEntry, error) {
	pictures, updated := post.Pictures(), post.Posted()
	if post.IsCovered() {
		pictures = nil // No reader would cover them.
	}
	if !post.EditedAt.IsZero() {
		updated = post.Edited()
	}
	var content strings.Builder
	if err := atomContent.Execute(&content, map[string]any{"Origin": origin, "Card": post, "Pictures": pictures}); err != nil {
		return nil, err
	}
	links := []feeds.AtomLink{{Rel: "alternate", Type: "text/html", Href: origin + post.PagePath()}}
	for _, picture := range pictures {
		links = append(links, feeds.AtomLink{Rel: "enclosure", Type: picture.Full.ContentType, Href: picture.FullURL(origin), Length: strconv.Itoa(picture.Full.Bytes)})
	}
	return &feeds.AtomEntry{
		Id:        "urn:uuid:" + post.ID.String(),
		Title:     words.English.Say(post.Headline()),
		Published: post.Posted().Timestamp(),
		Updated:   updated.Timestamp(),
		Links:     links,
		Content:   &feeds.AtomContent{Type: "html", Content: content.String()},
	}, nil
}
