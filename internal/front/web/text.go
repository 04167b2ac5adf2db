package web

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/xurls/v2"
)

// span is a stretch of someone's text, which is a link if it has an Href.
type span struct{ Text, Href string }

// IsOutside reports whether the link was written as a whole address.
func (s span) IsOutside() bool { return !strings.HasPrefix(s.Href, "/") }

var addresses = sync.OnceValue(func() *regexp.Regexp {
	pattern, _ := xurls.StrictMatchingScheme(`https?://|www\.`) // Only a malformed pattern fails.
	return pattern
})

// spans splits text at its links, and loses none of it.
func spans(text string) (all []span) {
	done := 0
	for _, found := range addresses().FindAllStringIndex(text, -1) {
		address := text[found[0]:found[1]]
		href := address
		if strings.EqualFold(address[:3], "www") {
			if before, _ := utf8.DecodeLastRuneInString(text[:found[0]]); unicode.Is(unicode.Latin, before) || before == '@' {
				continue // "awww.cute" and "ada@www.example" are no addresses.
			}
			href = "https://" + address
		}
		all = append(append(all, plainSpans(text[done:found[0]])...), span{address, href})
		done = found[1]
	}
	return append(all, plainSpans(text[done:])...)
}

// plainSpans is for text that holds no address.
func plainSpans(text string) []span {
	if text == "" {
		return nil
	}
	return []span{{Text: text}}
}
