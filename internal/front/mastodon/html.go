package mastodon

import (
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
)

var lineBreaks = strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "\r", "<br>")

// tagURL has the only path by which some apps know a tag's link.
func (a addresses) tagURL(tag blog.Tag) string {
	return a.origin + "/tags/" + url.PathEscape(string(tag))
}

// html marks someone's text up with the classes by which apps know a tag and a mention.
// A mention that has not been looked up stays text.
func (a addresses) html(text string, marks []blog.Mark) string {
	if text == "" {
		return ""
	}
	page, done := []string{"<p>"}, 0
	plain := func(end int) { page = append(page, lineBreaks.Replace(html.EscapeString(text[done:end]))) }
	for _, mark := range marks {
		if link := a.link(mark, text[mark.Start:mark.End]); link != "" {
			plain(mark.Start)
			page, done = append(page, link), mark.End
		}
	}
	plain(len(text))
	return strings.Join(append(page, "</p>"), "")
}

func (a addresses) link(mark blog.Mark, typed string) string {
	anchor := func(address, attributes, label string) string {
		return `<a href="` + html.EscapeString(address) + `" ` + attributes + `>` + label + `</a>`
	}
	_, signBytes := utf8.DecodeRuneInString(typed)
	signed := typed[:signBytes] + "<span>" + html.EscapeString(typed[signBytes:]) + "</span>"
	switch {
	case mark.Address:
		return anchor(blog.AddressURL(typed), `rel="nofollow noopener noreferrer" target="_blank"`, html.EscapeString(typed))
	case mark.Tag != "":
		return anchor(a.tagURL(mark.Tag), `class="mention hashtag" rel="tag"`, signed)
	case mark.Mention != "":
		return `<span class="h-card">` + anchor(a.profileURL(mark.Mention), `class="u-url mention"`, signed) + `</span>`
	}
	return ""
}
