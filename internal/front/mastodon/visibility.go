package mastodon

import (
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// visibilityNames are Mastodon's. It has none for a post that is its author's alone, and an app shows a direct message as that.
var visibilityNames = [...]string{blog.Public: "public", blog.Unlisted: "unlisted", blog.FollowersOnly: "private", blog.OnlyMe: "direct"}

// defaultVisibility is what an app offers for a new post.
func defaultVisibility(author blog.User) blog.Visibility {
	if author.Private {
		return blog.FollowersOnly
	}
	return blog.Public
}

// askedVisibility refuses a direct message, which its writer would believe to have been delivered.
func askedVisibility(r *route.Request, fallback blog.Visibility) (blog.Visibility, error) {
	asked := strings.ToLower(r.Params.Word("visibility"))
	if asked == "" {
		return fallback, nil
	}
	for _, visibility := range []blog.Visibility{blog.Public, blog.Unlisted, blog.FollowersOnly} {
		if asked == visibilityNames[visibility] {
			return visibility, nil
		}
	}
	if asked == visibilityNames[blog.OnlyMe] {
		return fallback, invalid("this site has no direct messages, so nothing was sent; choose another visibility only if others may read it")
	}
	return fallback, invalid("this site has no visibility %.20q; choose public, unlisted or private", asked)
}
