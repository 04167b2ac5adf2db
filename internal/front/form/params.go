// Package form reads a request's parameters and uploads, in every form that
// people send them. It knows nothing of callers, or of any one front's conventions.
package form

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
)

// The parameters that may repeat on any route.
const (
	ImageParam = "image_binary_format"
	AltParam   = "alt"
)

// FileParam is what Mastodon calls ImageParam.
const FileParam = "file"

// MotionParam publishes the clips within Motion Photos.
const MotionParam = "motion"

// VisibilityParam says who may see what a request makes.
const VisibilityParam = "visibility"

// Params are a request's parameters, from its query and its body alike.
type Params struct {
	values url.Values
	// binary means that an image may be there as it is, and not as base64.
	binary bool
	// clips are by the names that stand for them among the values.
	clips    map[string]*clip.File
	releases []func()
}

// Release gives back the memory and the files of the body. The parameters must not be used after.
func (p *Params) Release() {
	for _, release := range p.releases {
		release()
	}
}

func (p *Params) onRelease(release func()) { p.releases = append(p.releases, release) }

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

// Flag returns a yes or a no, or nil if neither was sent.
func (p *Params) Flag(name string) (*bool, error) {
	switch strings.ToLower(p.Word(name)) {
	case "":
		return nil, nil
	case "true", "t", "1", "on", "yes", "y":
		return new(true), nil
	case "false", "f", "0", "off", "no", "n":
		return new(false), nil
	}
	return nil, blog.Errorf(blog.InvalidParameter, "%s must be true or false, not %.20q", name, p.Word(name))
}

// ID returns the id in a parameter, or the zero one if none was sent.
func (p *Params) ID(name string) (blog.ID, error) {
	if p.Word(name) == "" {
		return blog.ID{}, nil
	}
	return blog.ParseID(p.Word(name))
}

// PostID is ID for a post.
func (p *Params) PostID(name string) (blog.PostID, error) {
	id, err := p.ID(name)
	return blog.PostID(id), err
}

// Login returns a required parameter that should name a user.
func (p *Params) Login(name string) (blog.Login, error) {
	if p.Word(name) == "" {
		return "", blog.Errorf(blog.InvalidParameter, "%s is required", name)
	}
	return blog.NamedLogin(p.Word(name), blog.UnknownLogin)
}

// AfterLogin returns the cursor of a list of people, or "" for its start.
func (p *Params) AfterLogin() (blog.Login, error) {
	if p.Word("after") == "" {
		return "", nil
	}
	return blog.ParseAnyLogin(p.Word("after"))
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

// Visibility returns the visibility parameter, or nil if none was sent.
func (p *Params) Visibility() (*blog.Visibility, error) {
	if p.Word(VisibilityParam) == "" {
		return nil, nil
	}
	visibility, err := blog.ParseVisibility(p.Word(VisibilityParam))
	return &visibility, err
}

// CheckKnown refuses any parameter but those named. It is for routes where a misspelled one could publish too much.
func (p *Params) CheckKnown(names ...string) error {
	for _, sent := range slices.Sorted(maps.Keys(p.values)) {
		if !slices.Contains(names, sent) {
			return blog.Errorf(blog.InvalidParameter, "there is no parameter %.40q here; this route takes %s", sent, strings.Join(names, ", "))
		}
	}
	return nil
}

// Values returns them all. They must not be changed.
func (p *Params) Values() url.Values { return p.values }
