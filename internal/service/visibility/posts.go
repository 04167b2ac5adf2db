package visibility

import "github.com/img2web/img2web/internal/blog"

// Selection is the visibilities of those of an author's posts that belong somewhere. The zero value is none.
type Selection uint8

// The selections that the rule gives, each with those before it.
const (
	ForSite      Selection = 1 << blog.Public
	ForAnyone              = ForSite | 1<<blog.Unlisted
	ForFollowers           = ForAnyone | 1<<blog.FollowersOnly
	ForAuthor              = ForFollowers | 1<<blog.OnlyMe
)

// Has reports whether posts of a visibility are selected.
func (s Selection) Has(visibility blog.Visibility) bool { return s&(1<<visibility) != 0 }

// Includes reports whether a post is selected.
func (s Selection) Includes(post *blog.Post) bool { return !post.IsGone() && s.Has(post.Reach()) }

// List is a kind of list of posts.
type List int

const (
	// ProfileList has all that the viewer may see: an author's page, and the viewer's likes.
	ProfileList List = iota
	// SearchList is an author's posts that have some words.
	SearchList
	// SiteList is Everyone, a tag's page or the front page.
	SiteList
)

// Select returns which of an author's posts belong in a list of the viewer's.
func (f *Filter) Select(list List, author blog.User) (Selection, error) {
	if list == SiteList {
		return f.selectForSite(author)
	}
	selection, err := f.selectSeen(author)
	if list == SearchList && selection != ForAuthor {
		selection &^= 1 << blog.Unlisted
	}
	return selection, err
}

func (f *Filter) selectForSite(author blog.User) (Selection, error) {
	ignored, err := f.Ignores(author.Login)
	if err != nil {
		return 0, err
	}
	if ignored || f.shutOut || !IsListed(author) {
		return 0, nil
	}
	return ForSite, nil
}

func (f *Filter) selectSeen(author blog.User) (Selection, error) {
	access, err := f.Access(author)
	switch {
	case err != nil:
		return 0, err
	case access != Open:
		return 0, nil
	case f.viewer.Login == author.Login:
		return ForAuthor, nil
	case f.viewer.IsAdmin():
		return ForFollowers, nil
	}
	follows, err := f.follows(author.Login)
	if follows {
		return ForFollowers, err
	}
	return ForAnyone, err
}

// Lists reports whether a post belongs in a list of the viewer's.
func (f *Filter) Lists(list List, author blog.User, post *blog.Post) (bool, error) {
	selection, err := f.Select(list, author)
	return selection.Includes(post), err
}

// Sees reports whether the viewer may see a post.
func (f *Filter) Sees(author blog.User, post *blog.Post) (bool, error) {
	if f.Reviews(author, post) {
		return true, nil
	}
	return f.Reads(author, post)
}

// Reads is Sees for what comes to the viewer unasked, which a post that they only review does not.
func (f *Filter) Reads(author blog.User, post *blog.Post) (bool, error) {
	if !ForAnyone.Includes(post) {
		return f.Lists(ProfileList, author, post)
	}
	// Most posts need no look at the viewer's subscriptions.
	access, err := f.Access(author)
	return access == Open, err
}

// Announces reports whether a new post may be pushed to the viewer: it is in their feed, or else in their Everyone.
func (f *Filter) Announces(author blog.User, post *blog.Post, follows bool) (bool, error) {
	if !follows {
		return f.Lists(SiteList, author, post)
	}
	ignored, err := f.Ignores(author.Login)
	if ignored {
		return false, err
	}
	return f.Reads(author, post)
}

// Reviews reports whether a post waits for the viewer, as a moderator. Neither privacy nor a block keeps it from them.
func (f *Filter) Reviews(author blog.User, post *blog.Post) bool {
	return f.viewer.Moderates() && IsUpForReview(author, post)
}

// IsUpForReview reports whether a post belongs on the moderators' list.
func IsUpForReview(author blog.User, post *blog.Post) bool {
	return post.IsPending() && author.IsActive()
}

// MayRemove reports whether the viewer may erase another's post. A moderator need not see it, since a
// report or its evidence is enough. The trash must not shelter a post that has been reported.
func (f *Filter) MayRemove(post *blog.Post) bool {
	return f.viewer.Moderates() && (post.Deleted || post.Visibility != blog.OnlyMe)
}

// MayReport is Sees but for a block, since that must not shield what was seen before it.
func (f *Filter) MayReport(author blog.User, post *blog.Post) (bool, error) {
	blocked, err := f.isBlocked(author.Login)
	if err != nil {
		return false, err
	}
	if blocked && author.IsActive() && !post.Held {
		return ForFollowers.Includes(post), nil
	}
	return f.Sees(author, post)
}

// IsPublic reports whether a stranger may see a post. Only then may a shared cache keep it.
func (r *Rule) IsPublic(author blog.User, post *blog.Post) bool {
	return !r.config.MembersOnly && isOpen(author) && ForAnyone.Includes(post)
}

// IsForFollowers reports whether an author's followers may see a post.
func IsForFollowers(author blog.User, post *blog.Post) bool {
	return author.IsActive() && ForFollowers.Includes(post)
}

// ShowsReposted reports whether a repost may bring a post to the viewer: a stranger still sees it, and the viewer does not ignore its author.
func (r *Rule) ShowsReposted(viewer *Filter, author blog.User, post *blog.Post) (bool, error) {
	ignored, err := viewer.Ignores(author.Login)
	if err != nil {
		return false, err
	}
	return !ignored && r.IsPublic(author, post), nil
}

// Effective returns a post's visibility as its account's privacy narrows it.
func Effective(author blog.User, post *blog.Post) blog.Visibility {
	if author.Private {
		return max(post.Visibility, blog.FollowersOnly)
	}
	return post.Visibility
}

// Owns reports whether the viewer may have what is for an author alone: their originals, and their trash.
func Owns(viewer, author blog.User) bool { return viewer.Login == author.Login && author.IsActive() }

// SharesDetails reports whether others see the details of an author's photos. Until the author chooses, only members do.
func (r *Rule) SharesDetails(author blog.User) bool {
	if author.PhotoDetails == nil {
		return r.config.MembersOnly
	}
	return *author.PhotoDetails
}

// ShowsDetails reports whether a viewer who sees an author's post also sees how its photos were taken.
func (r *Rule) ShowsDetails(viewer, author blog.User) bool {
	return viewer.Login == author.Login || r.SharesDetails(author)
}
