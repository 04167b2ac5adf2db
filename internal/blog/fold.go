package blog

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Fold returns the form in which texts are equal whatever their letter case or width, as logins are.
func Fold(text string) string { return Login(width.Fold.String(text)).Caseless() }

// accents are the marks that people leave out when they type. Those of Indian
// scripts, Thai and Japanese are not among them, since they make other words.
var accents = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1}, // Latin, Greek and Cyrillic
	{Lo: 0x05b0, Hi: 0x05bd, Stride: 1}, // Hebrew vowels
	{Lo: 0x064b, Hi: 0x0655, Stride: 1}, // Arabic vowels and hamzas
}}

// plainLetters respells the Latin letters that have no accent to take off.
var plainLetters = strings.NewReplacer("æ", "ae", "đ", "d", "ð", "d", "ħ", "h", "ł", "l", "ø", "o", "œ", "oe", "þ", "th")

// SearchKey is Fold without accents, so that "jose" finds "José".
func SearchKey(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(accents, r) {
			return -1
		}
		return r
	}, norm.NFD.String(Fold(text)))))
}
