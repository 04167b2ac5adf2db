package media

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// parameters reads the query of a bucket's URL. It collects the mistakes, for check to report.
type parameters struct {
	unread   url.Values
	mistakes []error
}

func newParameters(query string) *parameters {
	values, err := url.ParseQuery(query)
	return &parameters{unread: values, mistakes: []error{err}}
}

func (p *parameters) text(name string) string {
	defer p.unread.Del(name)
	return p.unread.Get(name)
}

func (p *parameters) flag(name string) bool { return parsed(p, name, strconv.ParseBool) }

// parsed gives the zero value for a parameter that is absent or empty.
func parsed[T any](p *parameters, name string, parse func(string) (T, error)) (value T) {
	if text := p.text(name); text != "" {
		var err error
		if value, err = parse(text); err != nil {
			p.refuse("the parameter %s cannot be %q", name, text)
		}
	}
	return value
}

// choice takes any of the choices, in any case.
func choice[T ~string](p *parameters, name string, choices ...T) T {
	text := p.text(name)
	for _, choice := range choices {
		if strings.EqualFold(text, string(choice)) {
			return choice
		}
	}
	if text != "" {
		p.refuse("the parameter %s must be one of %s", name, choices)
	}
	return ""
}

func (p *parameters) refuse(format string, args ...any) {
	p.mistakes = append(p.mistakes, fmt.Errorf(format, args...))
}

// check also refuses any parameter that was not read.
func (p *parameters) check() error {
	for _, name := range slices.Sorted(maps.Keys(p.unread)) {
		p.refuse("there is no parameter %q", name)
	}
	return errors.Join(p.mistakes...)
}
