package form

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
)

// maxSkimmedField holds the longest caption, however it is escaped.
const maxSkimmedField = 32 << 10

// Skim returns the short parameters of an upload that will be refused, and keeps none of its
// images. They can choose the refusal, and give a form its text back. If the
// query has the parameter named enough, the body is not read at all.
func Skim(w http.ResponseWriter, r *http.Request, enough string, lists []string) (params Params, err error) {
	if err := params.parse(r.URL.RawQuery, "", nil, lists); err != nil || params.Word(enough) != "" {
		return params, err
	}
	body, err := Paced(w, r, MaxUploadBody)
	if err != nil {
		return params, err
	}
	short, contentType, err := withoutLongFields(body, r.Header.Get("Content-Type"))
	if err == nil {
		err = params.parse(r.URL.RawQuery, contentType, short, lists)
	}
	return params, err
}

// withoutLongFields returns a body with the same short fields, and its type.
func withoutLongFields(body io.Reader, contentType string) (short []byte, shortType string, err error) {
	switch mediaType, options, _ := mime.ParseMediaType(contentType); {
	case mediaType == multipartType:
		return shortParts(multipart.NewReader(body, options["boundary"])), urlEncodedType, nil
	case mediaType == urlEncodedType:
		short, err = shortPieces(body, '&')
	case isJSON(mediaType):
		short, err = shortPieces(body, '"')
	}
	return short, contentType, err
}

// shortPieces empties each long stretch between two separators. A long
// stretch of JSON between quotes is a string, or the end of one.
func shortPieces(body io.Reader, separator byte) (short []byte, err error) {
	pieces := bufio.NewReaderSize(body, maxSkimmedField)
	for isLong := false; len(short) <= maxOtherBody; {
		piece, err := pieces.ReadSlice(separator)
		if errors.Is(err, bufio.ErrBufferFull) {
			isLong = true
			continue
		}
		if isLong {
			piece, isLong = piece[len(bytes.TrimSuffix(piece, []byte{separator})):], false
		}
		if short = append(short, piece...); errors.Is(err, io.EOF) {
			return short, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil // So many fields say nothing that a refusal needs.
}

func shortParts(parts *multipart.Reader) []byte {
	values, size := url.Values{}, 0
	for range maxFields {
		part, err := parts.NextPart()
		if err != nil {
			break // What came before a fault is enough for a refusal.
		}
		var text strings.Builder
		if n, _ := io.CopyN(&text, part, maxSkimmedField); n < maxSkimmedField && size < maxOtherBody && !strings.HasPrefix(part.FormName(), ImageParam) {
			values.Add(part.FormName(), text.String())
			size += text.Len()
		}
	}
	return []byte(values.Encode())
}
