package form

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
)

// parseJSON reads tokens, so that a huge array or a deep nest is refused before it is built.
func parseJSON(body []byte, nested bool) (url.Values, error) {
	if !utf8.Valid(body) {
		return nil, blog.Errorf(blog.InvalidParameter, "the JSON body is not UTF-8")
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	fields := jsonFields{tokens: json.NewDecoder(bytes.NewReader(body)), nested: nested, values: url.Values{}}
	fields.tokens.UseNumber()
	if !json.Valid(body) || fields.next() != json.Delim('{') {
		return nil, blog.Errorf(blog.InvalidParameter, "the body is not one valid JSON object")
	}
	return fields.values, fields.addMembers(func(key string) string { return key })
}

// jsonFields flattens valid JSON into parameters.
type jsonFields struct {
	tokens *json.Decoder
	nested bool
	values url.Values
	// count includes objects and arrays, which bounds the depth.
	count int
}

func (f *jsonFields) next() json.Token {
	token, _ := f.tokens.Token() // Valid JSON gives no error.
	return token
}

// add reads the value that starts with token. A null is no value.
func (f *jsonFields) add(name string, token json.Token) error {
	if f.count++; f.count > maxFields {
		return errTooManyFields
	}
	switch token {
	case nil:
	case json.Delim('['):
		return f.addItems(name)
	case json.Delim('{'):
		if !f.nested {
			return errNested(name)
		}
		return f.addMembers(func(key string) string { return within(name, key) })
	default:
		text, isString := token.(string)
		if !isString {
			text = fmt.Sprint(token)
		}
		f.values.Add(name, text)
	}
	return nil
}

func (f *jsonFields) addMembers(nameOf func(key string) string) error {
	for f.tokens.More() {
		key, _ := f.next().(string)
		if err := f.add(nameOf(key), f.next()); err != nil {
			return err
		}
	}
	f.next()
	return nil
}

func (f *jsonFields) addItems(name string) error {
	for i := 0; f.tokens.More(); i++ {
		itemName, token := name, f.next()
		switch {
		case token == nil && !f.nested:
			token = "" // It keeps the place of an alt text.
		case token == json.Delim('[') && !f.nested:
			return errNested(name)
		case token == json.Delim('{') && f.nested:
			itemName = within(name, i)
		}
		if err := f.add(itemName, token); err != nil {
			return err
		}
	}
	f.next()
	return nil
}

// within cuts the outer name, which is repeated for all that it holds. None that is read is as long.
func within(name string, key any) string { return fmt.Sprintf("%.100s[%v]", name, key) }

func errNested(name string) error {
	return blog.Errorf(blog.InvalidParameter, "%.40s must be a string, a number, true, false or a short array of them", name)
}
