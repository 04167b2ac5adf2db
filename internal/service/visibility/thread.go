package visibility

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// ThreadFilter is a Filter for what people have left under posts that the viewer may see. It is for one goroutine.
type ThreadFilter struct {
	*Filter
	relationshipsOf func(author blog.Login) (blog.Relationships, error)
}

// ForThreads returns the rule for a viewer. It reads each author's blocks once.
func (r *Rule) ForThreads(ctx context.Context, viewer blog.User) ThreadFilter {
	filter := r.For(ctx, viewer)
	known := map[blog.Login]func() (blog.Relationships, error){viewer.Login: filter.relationships}
	return ThreadFilter{Filter: filter, relationshipsOf: func(author blog.Login) (blog.Relationships, error) {
		if known[author] == nil {
			known[author] = sync.OnceValues(func() (blog.Relationships, error) { return r.Relationships(ctx, author) })
		}
		return known[author]()
	}}
}

// SeesUserUnder is SeesUser under a post of author's. A block with the author
// hides someone's likes and comments from everyone, since the author could not answer them.
func (f ThreadFilter) SeesUserUnder(author blog.Login, other blog.User) (bool, error) {
	relationships, err := f.relationshipsOf(author)
	if err != nil {
		return false, err
	}
	if relationships.Blocked(other.Login) {
		return false, nil
	}
	return f.SeesUser(other)
}

// Mentions finds whom a text names.
type Mentions interface {
	Names(text string, person blog.Login) (bool, error)
}

// SeesComment reports whether a comment is meant for the viewer. Whether they are shown its writer is asked apart.
// Apps mark every reply to a post for followers as they do the post, so while its audience is that narrow, all of it sees them.
func (f *Filter) SeesComment(comment blog.Comment, audience blog.Visibility, mentions Mentions) (bool, error) {
	viewer := f.viewer.Login
	switch {
	case !comment.FollowersOnly, audience >= blog.FollowersOnly, f.viewer.IsAdmin(), viewer == comment.Login, viewer == comment.Post.Author:
		return true, nil
	case viewer == "":
		return false, nil
	}
	follows, err := f.follows(comment.Login)
	if err != nil {
		return false, err
	}
	if follows {
		return true, nil
	}
	return mentions.Names(comment.Text, viewer)
}
