package web

import (
	"cmp"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/words"
)

var visibilityLabels = [...]words.Format{blog.Unlisted: "Unlisted", blog.FollowersOnly: "Followers only", blog.OnlyMe: "Only me"}

// option is one of a form's choices.
type option struct {
	Value    string
	Label    words.Text
	IsChosen bool
}

// The labels of a form's choices, where those differ from visibilityLabels.
var (
	publicChoices  = [...]words.Format{blog.Public: "Anyone", blog.Unlisted: "Unlisted: left out of Everyone and tags", blog.OnlyMe: ""}
	privateChoices = [...]words.Format{
		blog.Public: "Followers, or anyone if I go public", blog.Unlisted: "The same, but unlisted", blog.FollowersOnly: "Followers only, always", blog.OnlyMe: "",
	}
	membersChoices = map[bool]words.Format{false: "Every member", true: "Followers, or every member if I go public"}
)

// Audiences are the choices of who sees a post of the caller's.
func (v visit) Audiences(chosen blog.Visibility) (options []option) {
	labels := publicChoices
	if v.Caller.Private {
		labels = privateChoices
	}
	if v.membersOnly {
		labels[blog.Public] = membersChoices[v.Caller.Private]
	}
	for _, each := range blog.Visibilities {
		options = append(options, option{each.String(), cmp.Or(labels[each], visibilityLabels[each]).With(), each == chosen})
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
