package mastodon

import (
	"strings"

	"github.com/img2web/img2web/internal/front/route"
)

// isSet reports whether a flag was sent and is not false, which is how Mastodon reads one.
func isSet(r *route.Request, name string) bool {
	flag, err := r.Params.Flag(name)
	return err != nil || flag != nil && *flag
}

// listParam returns a list's values, without the empty ones that stand for an empty list.
func listParam(r *route.Request, name string) (words []string) {
	for _, text := range r.Params.Texts(name) {
		if word := strings.TrimSpace(text); word != "" {
			words = append(words, word)
		}
	}
	return words
}
