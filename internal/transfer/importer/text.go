package importer

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errLongText = errors.New("the file is too long")

// decodeText gives UTF-8, from UTF-8 or from UTF-16 with a byte-order mark.
func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

func readAtMost(r io.Reader, maxBytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if len(text) > maxBytes {
		return text, errLongText
	}
	return text, err
}
