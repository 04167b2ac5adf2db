package form

import (
	"encoding/json"
	"maps"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/img2web/img2web/internal/blog"
)

const maxFields = 200

var errTooManyFields = blog.Errorf(blog.InvalidParameter, "a request may have at most %d parameters", maxFields)

// parse reads the query and the body, which it may keep and must not change after.
func (p *Params) parse(rawQuery string, sent body, spec Spec) error {
	values, err := parseURLEncoded(rawQuery)
	if err != nil {
		return err
	}
	var fromBody url.Values
	if len(sent.data)+len(sent.parts) > 0 {
		if fromBody, p.binary, err = parseBody(sent, spec.Nested); err != nil {
			return err
		}
	}
	values, fromBody = withoutBrackets(values), withoutBrackets(fromBody)
	if !spec.Nested {
		if err := checkRepeats(values, fromBody, spec.Lists); err != nil {
			return err
		}
	}
	maps.Copy(values, fromBody)
	p.values = values
	return nil
}

// checkRepeats refuses a parameter that has two meanings.
func checkRepeats(query, body url.Values, lists []string) error {
	for name, texts := range body {
		if inQuery, both := query[name]; both && !slices.EqualFunc(inQuery, texts, sameValue(name)) {
			return blog.Errorf(blog.InvalidParameter, "%.40s differs between the query and the body", name)
		}
	}
	for _, values := range []url.Values{query, body} {
		for name, texts := range values {
			isList := name == ImageParam || name == AltParam || slices.Contains(lists, name)
			if !isList && len(slices.CompactFunc(slices.Clone(texts), sameValue(name))) > 1 {
				return blog.Errorf(blog.InvalidParameter, "%.40s is given more than once, with different values", name)
			}
		}
	}
	return nil
}

// withoutBrackets reads a[] as a, which is how many clients spell a list.
func withoutBrackets(values url.Values) url.Values {
	for spelled, texts := range values {
		if name := strings.TrimSuffix(spelled, "[]"); name != spelled && !strings.HasSuffix(name, "[]") {
			values[name] = append(values[name], texts...)
			delete(values, spelled)
		}
	}
	return values
}

func sameValue(name string) func(a, b string) bool {
	if name == "login" || name == "username" {
		return blog.SameLogin
	}
	return func(a, b string) bool { return a == b }
}

const (
	multipartType  = "multipart/form-data"
	urlEncodedType = "application/x-www-form-urlencoded"
)

func isJSON(mediaType string) bool {
	return mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")
}

func isOneFile(contentType, mediaType string) bool {
	return contentType == "" || mediaType == "application/octet-stream" || strings.HasPrefix(mediaType, "image/") || strings.HasPrefix(mediaType, "video/")
}

// parseBody also reports whether the body's format can carry an image as it is, without base64.
func parseBody(sent body, nested bool) (values url.Values, binary bool, err error) {
	contentType, body := sent.contentType, sent.data
	mediaType, _, _ := mime.ParseMediaType(contentType)
	switch {
	case mediaType == multipartType:
		return valuesOfParts(sent), true, nil
	case isJSON(mediaType):
		values, err = parseJSON(body, nested)
	case mediaType == urlEncodedType:
		// curl labels any --data as a form, so these two slips are common.
		if json.Valid(body) {
			return nil, false, blog.Errorf(blog.InvalidParameter, "the body is JSON but is labelled as a form; send Content-Type: application/json")
		}
		if !utf8.Valid(body) {
			return nil, false, blog.Errorf(blog.InvalidParameter, "the form is not UTF-8 text; to send an image as it is, send its Content-Type")
		}
		values, err = parseURLEncoded(asString(body))
	case isOneFile(contentType, mediaType):
		return url.Values{ImageParam: {asString(body)}}, true, nil
	default:
		err = blog.Errorf(blog.UnsupportedFormat, "cannot read a body of type %.60q; send a form, JSON or an image", contentType)
	}
	return values, false, err
}

func parseURLEncoded(text string) (url.Values, error) {
	if strings.Count(text, "&") > maxFields {
		return nil, errTooManyFields
	}
	// ParseQuery refuses a bare semicolon, which every data URL has.
	values, err := url.ParseQuery(strings.ReplaceAll(text, ";", "%3B"))
	if err != nil {
		return nil, blog.Errorf(blog.InvalidParameter, "a parameter is badly encoded (%.60s); write a %% as %%25", err)
	}
	return values, nil
}

// emptyFile stands for a file that was chosen and has no bytes, which a field that was left alone is not.
const emptyFile = "\x00"

func valuesOfParts(sent body) url.Values {
	values := url.Values{}
	for _, part := range sent.parts {
		content := asString(sent.data[part.start:part.end])
		if content == "" && part.isFile && strings.HasPrefix(part.name, ImageParam) {
			content = emptyFile
		}
		values.Add(part.name, content)
	}
	return values
}

// asString and asBytes spare copies of an upload. Nothing writes to one once it is read.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) } //nolint:gosec // See above.

func asBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) } //nolint:gosec // See asString.
