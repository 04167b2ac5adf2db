package web

import (
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/service/post"
)

var visibilityLabels = [...]string{blog.Unlisted: "Unlisted", blog.FollowersOnly: "Followers only", blog.OnlyMe: "Only me"}

// option is one of a form's choices.
type option struct {
	Value, Label string
	IsChosen     bool
}

// Anyone names those who may see a public account.
func (v visit) Anyone() string {
	if v.membersOnly {
		return "every member"
	}
	return "anyone"
}

// Audiences are the choices of who sees a post of the caller's.
func (v visit) Audiences(chosen blog.Visibility) (options []option) {
	labels := visibilityLabels
	labels[blog.Public], labels[blog.Unlisted] = capitalized(v.Anyone()), "Unlisted: left out of Everyone and tags"
	if v.Caller.Private {
		labels[blog.Public], labels[blog.Unlisted] = "Followers, or "+v.Anyone()+" if I go public", "The same, but unlisted"
		labels[blog.FollowersOnly] = "Followers only, always"
	}
	for _, each := range blog.Visibilities {
		options = append(options, option{each.String(), labels[each], each == chosen})
	}
	return options
}

// typedPost returns a post as a form has it. A visibility that cannot be read becomes the narrowest.
func typedPost(fields url.Values, stored *blog.Post) *blog.Post {
	edit := blog.Edit{
		Caption: new(tidy(fields.Get("caption"))), Alts: tidyAll(fields[form.AltParam]),
		Sensitive: new(fields.Get("sensitive") != ""), Warning: new(tidy(fields.Get("warning"))),
	}
	if typed := fields.Get(form.VisibilityParam); typed != "" {
		visibility, _ := blog.ParseVisibility(typed)
		edit.Visibility = &visibility
	}
	return post.Edited(stored, edit)
}
