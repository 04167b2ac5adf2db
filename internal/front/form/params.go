package route

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// The parameters that may repeat.
const (
	ImageParam = "image_binary_format"
	AltParam   = "alt"
)

// Params are a request's parameters, from its query and its body alike.
type Params struct {
	values url.Values
	// binary means that an image may be there as it is, and not as base64.
	binary bool
	leave  func()
}

func (p *Params) release() {
	if p.leave != nil {
		p.leave()
	}
}

// Text returns a parameter as it was sent, or "".
func (p *Params) Text(name string) string { return p.values.Get(name) }

// Texts returns every value of a parameter that may repeat, or nil.
func (p *Params) Texts(name string) []string { return p.values[name] }

// Optional is Text that returns nil for a parameter that was not sent.
func (p *Params) Optional(name string) *string {
	if !p.values.Has(name) {
		return nil
	}
	return new(p.Text(name))
}

// Word is Text without the spaces around it.
func (p *Params) Word(name string) string { return strings.TrimSpace(p.Text(name)) }

// Required is Text that refuses an empty one.
func (p *Params) Required(name string) (string, error) {
	if p.Text(name) == "" {
		return "", blog.Errorf(blog.InvalidParameter, "%s is required", name)
	}
	return p.Text(name), nil
}

// Login returns a required parameter that should name a user.
func (p *Params) Login(name string) (blog.Login, error) {
	if p.Word(name) == "" {
		return "", blog.Errorf(blog.InvalidParameter, "%s is required", name)
	}
	return loginOrMissing(p.Word(name), blog.UnknownLogin)
}

// Number returns a whole number from least to most, or fallback if none was sent.
func (p *Params) Number(name string, fallback, least, most int) (int, error) {
	text := p.Word(name)
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < least || number > most {
		return 0, blog.Errorf(blog.InvalidParameter, "%s must be a whole number from %d to %d, not %.20q", name, least, most, text)
	}
	return number, nil
}

// PageQuery reads limit and one of page_number, before and after.
func (p *Params) PageQuery() (query blog.PageQuery, err error) {
	if query.Limit, err = p.Number("limit", blog.DefaultPageLimit, 1, blog.MaxPageLimit); err != nil {
		return query, err
	}
	number, before, after := p.Word("page_number"), p.Word("before"), p.Word("after")
	switch {
	case number != "" && before+after != "" || before != "" && after != "":
		err = blog.Errorf(blog.InvalidParameter, "send only one of page_number, before and after")
	case before != "":
		query.Before, err = blog.ParsePostID(before)
	case after != "":
		query.After, err = blog.ParsePostID(after)
	default:
		var page int
		if page, err = p.Number("page_number", 0, 0, blog.MaxSkip/query.Limit); err != nil {
			err = blog.Errorf(blog.InvalidParameter, "%s; to go deeper, send before=<id of the last post seen>", blog.MessageOf(err))
		}
		query.Skip = page * query.Limit
	}
	return query, err
}

// With returns a query string that has the parameters, but for those that
// choose the page, and name set to value.
func (p *Params) With(name, value string) string {
	kept := url.Values{name: {value}}
	for other, texts := range p.values {
		if other != "page_number" && other != "before" && other != "after" && other != name {
			kept[other] = texts
		}
	}
	return kept.Encode()
}
