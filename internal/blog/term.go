package blog

import (
	"slices"
	"strings"
	"unicode"
)

// TermKind says what part of an account a Term is. The values are part of the stored formats.
type TermKind string

// The kinds. The word of the last two is their kind.
const (
	LoginTerm     TermKind = "login"
	NameTerm      TermKind = "name"
	AdminTerm     TermKind = "admin"
	ModeratorTerm TermKind = "moderator"
)

// Term is a word by whose start an account is found.
type Term struct {
	Kind  TermKind
	Word  string
	Login Login
	// Name is the whole display name. It and Word are as SearchKey leaves them.
	Name string
}

// TermsOf returns those of an account, which has none once it is deleted.
func TermsOf(user User) []Term {
	if !user.Exists() {
		return nil
	}
	name := SearchKey(user.DisplayName)
	terms := []Term{LoginTermOf(user.Login, name)}
	for _, word := range WordsOf(name) {
		terms = append(terms, Term{Kind: NameTerm, Word: word, Login: user.Login, Name: name})
	}
	if user.Moderates() {
		terms = append(terms, Term{Kind: TermKind(user.Role.String()), Word: user.Role.String(), Login: user.Login})
	}
	return terms
}

// LoginTermOf returns the one term that every account has.
func LoginTermOf(login Login, name string) Term {
	return Term{Kind: LoginTerm, Word: SearchKey(string(login)), Login: login, Name: name}
}

// WordsOf returns a name's words, each once. One also begins after a hyphen or a bracket, and all run to the next space.
func WordsOf(name string) (words []string) {
	for field := range strings.FieldsSeq(name) {
		begins := true
		for at, letter := range field {
			if begins {
				words = append(words, field[at:])
			}
			begins = !unicode.In(letter, unicode.Letter, unicode.Mark, unicode.Nd)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// TermShards is how many parts a store may divide the terms with one first letter into.
const TermShards = 16
