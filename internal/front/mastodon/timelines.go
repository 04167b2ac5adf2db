package mastodon

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) timelineRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: v1 + "/timelines/home", Access: actor, Class: read, Scope: "read:statuses", Handle: h.homeTimeline},
		{Method: "GET", Path: v1 + "/timelines/public", Access: viewer, Class: read, Scope: "read:statuses", Handle: localOnly(h.publicTimeline)},
		{Method: "GET", Path: v1 + "/timelines/tag/{tag}", Access: viewer, Class: read, Scope: "read:statuses", Handle: localOnly(h.tagTimeline)},
		{Method: "GET", Path: v1 + "/accounts/{account}/statuses", Access: viewer, Class: read, Scope: "read:statuses", Handle: h.onAccount(h.accountTimeline)},
		{Method: "GET", Path: v1 + "/favourites", Access: actor, Class: read, Scope: "read:favourites", Handle: h.favourites},
	}
}

func everything[T any](T) bool { return true }

func (h *handler) writeTimeline(w http.ResponseWriter, r *route.Request, source timeline, keep func(*blog.Post) bool) error {
	asked, err := windowOf(&r.Params, statusDigits, statusesAPage)
	if err != nil {
		return err
	}
	posts, err := fill(asked, source.within(asked), statusIDOf, keep)
	if err != nil {
		return err
	}
	if len(posts) > 0 {
		linkPages(w, r, statusIDOf(posts[0]), statusIDOf(posts[len(posts)-1]))
	}
	return writeAll(h, w, r, (*presenter).statuses, posts)
}

func (h *handler) homeTimeline(w http.ResponseWriter, r *route.Request) error {
	return h.writeTimeline(w, r, timeline(h.Home.WithReposts(r.Context(), r.Caller)), everything)
}

func (h *handler) publicTimeline(w http.ResponseWriter, r *route.Request) error {
	return h.writeTimeline(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Everyone(r.Context(), r.Caller, query)
	}, everything)
}

func (h *handler) favourites(w http.ResponseWriter, r *route.Request) error {
	return h.writeTimeline(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Reactions.LikedPosts(r.Context(), r.Caller, query)
	}, everything)
}

// localOnly answers that other servers have posted nothing, since the whole site's lists have only its own posts.
func localOnly(handle route.HandleFunc) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		if isSet(r, "remote") {
			return writeList(w, nil)
		}
		return handle(w, r)
	}
}

// emptyIfWithheld answers as Mastodon does for a list that privacy or a block keeps
// from the caller. After an error, apps would not show the profile and its Follow button.
func emptyIfWithheld(w http.ResponseWriter, err error) error {
	if blog.CodeOf(err) == blog.Forbidden {
		return writeList(w, nil)
	}
	return err
}

func (h *handler) accountTimeline(w http.ResponseWriter, r *route.Request, author blog.User) error {
	if isSet(r, "pinned") {
		return writeList(w, nil)
	}
	tagged, err := tagsIn(r, "tagged")
	if err != nil {
		return err
	}
	if tagged == nil && !isSet(r, "exclude_reblogs") && !isSet(r, "only_media") {
		return emptyIfWithheld(w, h.writeTimeline(w, r, timeline(h.Home.FeedWithReposts(r.Context(), r.Caller, feed.By(author.Login))), everything))
	}
	return emptyIfWithheld(w, h.writeTimeline(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Feed.Page(r.Context(), r.Caller, feed.By(author.Login), query)
	}, hasTags(tagged, nil)))
}

func (h *handler) tagTimeline(w http.ResponseWriter, r *route.Request) error {
	tag, err := blog.ParseTag(r.PathText("tag"))
	if err != nil {
		return writeList(w, nil) // No post has what cannot be a tag.
	}
	others, anyErr := tagsIn(r, "any")
	required, allErr := tagsIn(r, "all")
	excluded, noneErr := tagsIn(r, "none")
	if err := cmp.Or(anyErr, allErr, noneErr); err != nil {
		return err
	}
	return h.writeTimeline(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Tagged(r.Context(), r.Caller, query, append(others, tag)...)
	}, hasTags(required, excluded))
}

// maxOtherTags is Mastodon's own limit on each of a timeline's lists of tags.
const maxOtherTags = 4

func tagsIn(r *route.Request, name string) (tags []blog.Tag, _ error) {
	for _, typed := range listParam(r, name) {
		tag, err := blog.ParseTag(typed)
		if err != nil {
			return nil, err
		}
		tags = append(tags, tag)
	}
	if len(tags) > maxOtherTags {
		return nil, invalid("a timeline takes up to %d tags in %s", maxOtherTags, name)
	}
	return tags, nil
}

func hasTags(required, excluded []blog.Tag) func(*blog.Post) bool {
	if required == nil && excluded == nil {
		return everything
	}
	return func(post *blog.Post) bool {
		tags := blog.Tags(post.Caption)
		return !slices.ContainsFunc(required, func(tag blog.Tag) bool { return !slices.Contains(tags, tag) }) &&
			!slices.ContainsFunc(excluded, func(tag blog.Tag) bool { return slices.Contains(tags, tag) })
	}
}
