package web

import (
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// span is a stretch of someone's text, which is a link if it has an Href.
type span struct{ Text, Href string }

// IsOutside reports whether the link was written as a whole address.
func (s span) IsOutside() bool { return !strings.HasPrefix(s.Href, "/") }

// Spans splits text at its addresses, tags and mentions, and loses none of it.
func (v visit) Spans(text string) ([]span, error) {
	marks, err := v.mentions.Marks(text)
	return spansOf(text, marks), err
}

// Plain is Spans with only the addresses. A mention would tell a stranger who is a member.
func (visit) Plain(text string) []span {
	return spansOf(text, slices.DeleteFunc(blog.Marks(text), func(mark blog.Mark) bool { return !mark.Address }))
}

func spansOf(text string, marks []blog.Mark) (all []span) {
	done := 0
	for _, mark := range marks {
		linked := span{Text: text[mark.Start:mark.End]}
		switch {
		case mark.Address:
			linked.Href = blog.AddressURL(linked.Text)
		case mark.Tag != "":
			linked.Href = tagPath(mark.Tag)
		default:
			linked.Href = profilePath(mark.Mention)
		}
		all, done = append(all, span{Text: text[done:mark.Start]}, linked), mark.End
	}
	return append(all, span{Text: text[done:]})
}
