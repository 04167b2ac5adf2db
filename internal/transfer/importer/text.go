package importer

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errLongText = errors.New("the file is too long")

// readText returns UTF-8, from UTF-8 or from UTF-16 with a byte-order mark.
func readText(r io.Reader, maxBytes int) ([]byte, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(maxBytes)+1))
	if len(text) > maxBytes {
		return text, errLongText
	}
	return text, err
}
