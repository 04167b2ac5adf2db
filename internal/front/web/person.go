package web

import (
	"cmp"
	"crypto/sha256"
	"net/url"
	"strings"
	"unicode"

	"github.com/img2web/img2web/internal/blog"
)

// avatarTints is how many .tint-N classes the style sheet has.
const avatarTints = 8

// person is a user as the templates see one.
type person struct{ blog.User }

func (p person) Name() string { return cmp.Or(strings.TrimSpace(p.DisplayName), string(p.Login)) }

func (p person) Path() string { return profilePath(p.Login) }

// AppPath is what the person's lists and forms are under.
func (p person) AppPath() string { return "/app/people/" + url.PathEscape(string(p.Login)) }

func (p person) AtomPath() string { return "/users/" + url.PathEscape(string(p.Login)) + "/feed.atom" }

// Initial and Tint make the avatar.
func (p person) Initial() string {
	for _, r := range p.Name() {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "@"
}

func (p person) Tint() byte { return sha256.Sum256([]byte(p.Login))[0] % avatarTints }

func profilePath(login blog.Login) string { return "/@" + url.PathEscape(string(login)) }
