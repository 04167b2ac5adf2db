package blog

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/secure/bidirule"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// MaxLoginLength is in characters.
const MaxLoginLength = 64

// Login names a user. It is in canonical form, so == compares users.
type Login string

// caseMapped is precis.UsernameCaseMapped without its rule on direction, which
// that applies to all non-ASCII text, and so refuses names such as "_é".
var caseMapped = precis.NewIdentifier(precis.FoldWidth, precis.LowerCase(), precis.Norm(norm.NFC))

// ParseLogin trims and case-folds a login as someone typed it.
func ParseLogin(typed string) (Login, error) {
	if typed = strings.TrimSpace(typed); isPlain(typed) {
		return Login(typed), nil
	}
	// Composition can shorten the text, so the exact length is checked last.
	if typed == "" || len(typed) > 16*MaxLoginLength {
		return "", errLoginLength
	}
	folded, err := caseMapped.String(typed)
	if err != nil || strings.ContainsFunc(folded, isForeignToLogin) {
		return "", Errorf(InvalidParameter, "a login may hold only letters, digits, _, . and -")
	}
	// Lower-casing picks a sigma by its place in the word, and people do not.
	folded = strings.ReplaceAll(folded, "ς", "σ")
	switch {
	case utf8.RuneCountInString(folded) > MaxLoginLength:
		return "", errLoginLength
	case bidirule.DirectionString(folded) == bidi.RightToLeft && !bidirule.ValidString(folded):
		return "", Errorf(InvalidParameter, "a right-to-left login must keep to that direction, start with a letter, and end with one or a digit")
	case strings.Trim(folded, ".") == "":
		return "", Errorf(InvalidParameter, "a login cannot be only dots")
	case usesScript(folded, unicode.Latin) && usesScript(folded, unicode.Cyrillic, unicode.Greek):
		return "", Errorf(InvalidParameter, "a login cannot mix Latin letters with Cyrillic or Greek ones, which look alike")
	}
	return Login(folded), nil
}

var errLoginLength = Errorf(InvalidParameter, "a login is 1 to %d characters long", MaxLoginLength)

// isPlain spares most logins the Unicode tables, none of which would change or refuse them.
func isPlain(text string) bool {
	return text != "" && len(text) <= MaxLoginLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func isForeignToLogin(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Nd) && !strings.ContainsRune("_.-", r)
}

func usesScript(text string, scripts ...*unicode.RangeTable) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, scripts...) })
}

// NamedLogin is ParseAnyLogin for text that should name a user. It reports what
// cannot be a login as a user who does not exist, with the given code.
func NamedLogin(typed string, ifMissing Code) (Login, error) {
	login, err := ParseAnyLogin(typed)
	if err != nil {
		return "", NoSuchUser(ifMissing, typed)
	}
	return login, nil
}

// SameLogin reports whether two texts are one login as people type it.
func SameLogin(a, b string) bool {
	if a == b {
		return true
	}
	loginA, errA := ParseLogin(a)
	loginB, errB := ParseLogin(b)
	return errA == nil && errB == nil && loginA == loginB
}

// Number stands for a login where only digits will do. It has 19 of them, and is below 2^63.
func (l Login) Number() int64 {
	const least, count = 1_000_000_000_000_000_000, 8_000_000_000_000_000_000
	hash := sha256.Sum256([]byte(l))
	return int64(least + binary.BigEndian.Uint64(hash[:])%count)
}
