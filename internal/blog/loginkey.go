package blog

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Turkish has a dotted and a dotless i in each case, and other keyboards have only one pair.
var oneI = strings.NewReplacer("i\u0307", "i", "ı", "i")

// Caseless is the same for all logins that are one word in different letter
// cases, such as straße and strasse. Lower-casing alone does not join those.
func (l Login) Caseless() string {
	return norm.NFC.String(oneI.Replace(strings.Map(upperCherokee, cases.Fold().String(string(l)))))
}

// upperCherokee folds as Unicode does. cases.Fold swaps that script's two cases instead.
func upperCherokee(r rune) rune {
	if unicode.Is(unicode.Cherokee, r) {
		return unicode.ToUpper(r)
	}
	return r
}

// latinShapes has the small letters that common fonts draw like a Latin one.
var latinShapes = map[rune]rune{
	'а': 'a', 'е': 'e', 'і': 'i', 'ј': 'j', 'к': 'k', 'о': 'o', 'р': 'p', 'с': 'c', 'у': 'y', 'х': 'x', // Cyrillic
	'ѕ': 's', 'ѵ': 'v', 'ү': 'y', 'һ': 'h', 'ӏ': 'l', 'ԁ': 'd', 'ԛ': 'q', 'ԝ': 'w',
	'α': 'a', 'γ': 'y', 'ι': 'i', 'κ': 'k', 'ν': 'v', 'ο': 'o', 'ρ': 'p', 'υ': 'u', 'χ': 'x', 'ϳ': 'j', // Greek
	'ɑ': 'a', 'ɡ': 'g', 'ɩ': 'i', // phonetic
}

// Shape is the same for all logins that a reader could take for one another.
// A login of plain ASCII is its own shape, and so is that of someone on another server.
func (l Login) Shape() Login {
	if isPlain(string(l)) || l.IsRemote() {
		return l
	}
	return Login(norm.NFC.String(strings.Map(func(r rune) rune {
		if latin, alike := latinShapes[r]; alike {
			return latin
		}
		return r
	}, norm.NFD.String(l.Caseless()))))
}
