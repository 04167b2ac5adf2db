// Package markup turns people's text into the HTML that Mastodon's apps and other servers expect, and back.
package markup

import (
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
)

var lineBreaks = strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "\r", "<br>")

// Site is an origin, with no slash at its end.
type Site string

// ProfileURL is the address of someone's page.
func (s Site) ProfileURL(login blog.Login) string {
	return string(s) + "/@" + url.PathEscape(string(login))
}

// PostURL is the address of a post's page.
func (s Site) PostURL(post blog.PostRef) string {
	return s.ProfileURL(post.Author) + "/" + post.ID.String()
}

// TagURL has the only path by which some apps know a tag's link.
func (s Site) TagURL(tag blog.Tag) string {
	return string(s) + "/tags/" + url.PathEscape(string(tag))
}

// HTML marks someone's text up with the classes by which apps know a tag and a mention.
// A mention that has not been looked up stays text.
func (s Site) HTML(text string, marks []blog.Mark, profileURL func(blog.Login) string) string {
	if text == "" {
		return ""
	}
	page, done := []string{"<p>"}, 0
	plain := func(end int) { page = append(page, lineBreaks.Replace(html.EscapeString(text[done:end]))) }
	for _, mark := range marks {
		if link := s.link(mark, text[mark.Start:mark.End], profileURL); link != "" {
			plain(mark.Start)
			page, done = append(page, link), mark.End
		}
	}
	plain(len(text))
	return strings.Join(append(page, "</p>"), "")
}

func (s Site) link(mark blog.Mark, typed string, profileURL func(blog.Login) string) string {
	anchor := func(address, attributes, label string) string {
		return `<a href="` + html.EscapeString(address) + `" ` + attributes + `>` + label + `</a>`
	}
	_, signBytes := utf8.DecodeRuneInString(typed)
	signed := typed[:signBytes] + "<span>" + html.EscapeString(typed[signBytes:]) + "</span>"
	switch {
	case mark.Address:
		return anchor(blog.AddressURL(typed), `rel="nofollow noopener noreferrer" target="_blank"`, html.EscapeString(typed))
	case mark.Tag != "":
		return anchor(s.TagURL(mark.Tag), `class="mention hashtag" rel="tag"`, signed)
	case mark.Mention != "":
		return `<span class="h-card">` + anchor(profileURL(mark.Mention), `class="u-url mention"`, signed) + `</span>`
	}
	return ""
}
