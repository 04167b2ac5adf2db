package importer

import (
	"errors"
	"io"
)

var errLongText = errors.New("the file is too long")

func readAtMost(r io.Reader, maxBytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if len(text) > maxBytes {
		return text, errLongText
	}
	return text, err
}
