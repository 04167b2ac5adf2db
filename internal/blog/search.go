package blog

import (
	"slices"
	"strings"
)

// MaxQueryLength is in characters.
const MaxQueryLength = 200

// QueryWords returns the words of what someone searches for, each as fold leaves it.
func QueryWords(q string, fold func(string) string) ([]string, error) {
	if err := CheckText("q", q, MaxQueryLength); err != nil {
		return nil, err
	}
	return strings.Fields(fold(CleanName(q))), nil
}

// HasWords reports whether the post's caption and alt texts have every word, as SearchKey leaves them.
// A word may be part of a longer one, since some scripts put no spaces between words.
func (p *Post) HasWords(words []string) bool {
	text := SearchKey(p.Caption + "\n" + strings.Join(p.Alts(), "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
