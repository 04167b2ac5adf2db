package form

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
)

// ReadNested is Read for clients that are used to Rails. Any parameter may repeat, the
// body overrules the query, and JSON's objects are read as a[b] and, in an array, as a[0][b].
func (rd *Reader) ReadNested(w http.ResponseWriter, r *http.Request, takes Body) (params Params, err error) {
	var body []byte
	if body, params.leave, err = rd.read(w, r, takes); err == nil {
		err = params.parseNested(r.URL.RawQuery, r.Header.Get("Content-Type"), body)
	}
	return params, err
}

func (p *Params) parseNested(rawQuery, contentType string, body []byte) error {
	values, err := parseURLEncoded(rawQuery)
	if err != nil {
		return err
	}
	var fromBody url.Values
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case len(body) == 0:
	case isJSON(mediaType):
		fromBody, err = parseNestedJSON(body)
	default:
		fromBody, p.binary, err = parseBody(cmp.Or(contentType, urlEncodedType), body)
	}
	p.values = withoutBrackets(values)
	maps.Copy(p.values, withoutBrackets(fromBody))
	return err
}

func parseNestedJSON(body []byte) (url.Values, error) {
	// The whole is decoded at once, so it must be short even where files may be sent.
	if len(body) > maxOtherBody {
		return nil, describeBodyError(&http.MaxBytesError{Limit: maxOtherBody})
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var object map[string]any
	if !utf8.Valid(body) || !json.Valid(body) || decoder.Decode(&object) != nil {
		return nil, blog.Errorf(blog.InvalidParameter, "the body is not one valid JSON object in UTF-8")
	}
	flat := flattened{values: url.Values{}}
	for name, value := range object {
		flat.add(name, value)
	}
	if flat.fields > maxFields {
		return nil, errTooManyFields
	}
	return flat.values, nil
}

type flattened struct {
	values url.Values
	// fields counts objects and arrays too, which bounds the depth.
	fields int
}

func (f *flattened) add(name string, value any) {
	if f.fields++; f.fields > maxFields {
		return
	}
	const maxPrefix = 100 // A name is repeated for all that is within it, and none that is read is as long.
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, member := range value {
			f.add(fmt.Sprintf("%.*s[%s]", maxPrefix, name, key), member)
		}
	case []any:
		for i, item := range value {
			if _, isObject := item.(map[string]any); isObject {
				f.add(fmt.Sprintf("%.*s[%d]", maxPrefix, name, i), item)
			} else {
				f.add(name, item)
			}
		}
	default:
		f.values.Add(name, fmt.Sprint(value))
	}
}

// HasWithin reports whether any name[...] was sent, and is not empty.
func (p *Params) HasWithin(name string) bool {
	for sent, texts := range p.values {
		if strings.HasPrefix(sent, name+"[") && strings.Join(texts, "") != "" {
			return true
		}
	}
	return false
}

// Pairs reads a list of objects as a map from one of their members to another.
// The list may be spelled name[0][key], or name[][key] with the members in step.
func (p *Params) Pairs(name, key, value string) (map[string]string, error) {
	pairs := map[string]string{}
	for sent, keys := range p.values {
		item, isKey := strings.CutSuffix(sent, "["+key+"]")
		values := p.values[item+"["+value+"]"]
		if !isKey || !strings.HasPrefix(item, name+"[") || values == nil {
			continue
		}
		if len(values) != len(keys) {
			return nil, blog.Errorf(blog.InvalidParameter, "each of %s needs both %s and %s", name, key, value)
		}
		for i := range keys {
			pairs[keys[i]] = values[i]
		}
	}
	return pairs, nil
}
