package blog

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on people's text, in characters.
const (
	MaxCaptionLength     = 2200
	MaxCommentLength     = 2200
	MaxAltLength         = 2200
	MaxDisplayNameLength = 64
	MaxWarningLength     = 500
	MaxTitleLength       = 200
	MaxBioLength         = 500
	MaxAboutLength       = 10_000
	MaxContactLength     = 500
	MaxReasonLength      = 1000
	MinPasswordLength    = 8
	MaxPasswordLength    = 256
)

// CheckText refuses text that is too long or could not come back as it was sent.
func CheckText(field, text string, maxLength int) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Errorf(InvalidParameter, "%s must be UTF-8 text without NUL characters", field)
	}
	if length := utf8.RuneCountInString(text); length > maxLength {
		return Errorf(InvalidParameter, "%s is %d characters long; the limit is %d", field, length, maxLength)
	}
	return nil
}

// CheckComment is CheckText that also refuses a comment that would show nothing.
func CheckComment(text string) error {
	if CleanName(text) == "" {
		return Errorf(InvalidParameter, "%s is required; a comment is 1 to %d characters long", "text", MaxCommentLength)
	}
	return CheckText("text", text, MaxCommentLength)
}

// CleanName returns a display name as one line, without the characters that
// would disguise it or the text around it. A name that shows nothing becomes empty.
func CleanName(typed string) string {
	name := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && !unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control), strings.ContainsRune("\u200b\u2060\ufeff", r):
			return -1
		}
		return r
	}, typed)
	if !strings.ContainsFunc(name, isVisible) {
		return ""
	}
	return strings.TrimSpace(name)
}

func isVisible(r rune) bool {
	const blankBraille = '\u2800'
	return r != blankBraille && !unicode.In(r, unicode.Z, unicode.Cf, unicode.Mark, unicode.Other_Default_Ignorable_Code_Point)
}
