package blog

import (
	"strings"
	"unicode/utf8"
)

// Limits on people's text, in characters.
const (
	MaxCaptionLength     = 2200
	MaxAltLength         = 2200
	MaxDisplayNameLength = 64
	MaxBioLength         = 500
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
