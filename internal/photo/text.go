package photo

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/img2web/img2web/internal/blog"
)

var (
	// placeholder is what cameras write for a name that they do not know.
	placeholder = regexp.MustCompile(`(?i)^([-?*_. ]*|unknown|none|n/a|\(?null\)?|0(\.0)? ?mm.*)$`)

	// boilerplate is what cameras and phones write as a description.
	boilerplate = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`(olympus|minolta|konica minolta|samsung|sanyo|kodak|pentax|ge|benq)? ?digital (still )?camera`,
		`sony dsc|samsung( csc| camera pictures)?|<(samsung|digimax|kenox).*>|exif_jpeg_\w+`,
		`default|untitled|screenshot|created with (the )?gimp`,
		`dav|cof|sdr|mde|smart|ozedf|oznor\w*|rhdr|rbt|rpt|ptr|btr|bty|edf|fbt|nor|qrf`, // Huawei's shooting modes.
		`dcim[\\/].*|_?(img|dsc[fn]?|pxl|dji|gopr|p)[-_]?\d{4}[\d_]*|\S+\.(jpe?g|heic|png|tiff?|dng)`,
	}, "|") + `)$`)

	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func isPlaceholder(text string) bool { return placeholder.MatchString(text) }

// cleanLine returns a text from a file as one line of UTF-8, of at most so many characters.
func cleanLine(raw string, length int) string { return shorten(blog.CleanName(toUTF8(raw)), length) }

// cleanLines is cleanLine that keeps line breaks.
func cleanLines(raw string, length int) string {
	var text strings.Builder
	for line := range strings.Lines(lineEnds.Replace(toUTF8(raw))) {
		text.WriteString(blog.CleanName(line) + "\n")
	}
	return shorten(text.String(), length)
}

// toUTF8 takes any other text for Windows-1252, in which older programs write.
func toUTF8(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	text, _ := charmap.Windows1252.NewDecoder().String(raw) // Every byte decodes.
	return text
}

func shorten(text string, length int) string {
	characters := []rune(strings.TrimSpace(text))
	return strings.TrimSpace(string(characters[:min(len(characters), length)]))
}
