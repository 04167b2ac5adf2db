package visibility

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// Meets reports whether the viewer is shown another user in a search, or under a post.
// Privacy does not hide likes and comments, since they were left in another's place.
func (s Sight) Meets(other blog.User) (bool, error) {
	if s.viewer.Admin || !other.IsActive() {
		return s.viewer.Admin && other.Exists(), nil
	}
	relationships, err := s.relationships()
	return err == nil && !s.shutOut && !relationships.Blocked(other.Login), err
}

// ThreadSight is a Sight that also knows how posts' authors stand to others. It is for one goroutine.
type ThreadSight struct {
	Sight
	relationshipsOf func(author blog.Login) (blog.Relationships, error)
}

// ThreadSight returns the rule for a viewer. It reads each author's relationships once.
func (r *Rule) ThreadSight(ctx context.Context, viewer blog.User) ThreadSight {
	sight, known := r.Sight(ctx, viewer), map[blog.Login]func() (blog.Relationships, error){}
	known[viewer.Login] = sight.relationships
	return ThreadSight{Sight: sight, relationshipsOf: func(author blog.Login) (blog.Relationships, error) {
		if known[author] == nil {
			known[author] = sync.OnceValues(func() (blog.Relationships, error) { return r.Relationships(ctx, author) })
		}
		return known[author]()
	}}
}

// MeetsUnder is Meets under a post of author's that the viewer may see. A block with the
// author hides someone's likes and comments from everyone, since the author could not answer them.
func (s ThreadSight) MeetsUnder(author blog.Login, other blog.User) (bool, error) {
	relationships, err := s.relationshipsOf(author)
	if err != nil {
		return false, err
	}
	if relationships.Blocked(other.Login) {
		return false, nil
	}
	return s.Meets(other)
}

// MayReport is SeesPosts but for a block, since that must not shield what was seen before it.
func (s Sight) MayReport(author blog.User) (bool, error) {
	relationships, err := s.relationships()
	if err != nil {
		return false, err
	}
	if author.IsActive() && relationships.Blocked(author.Login) {
		return true, nil
	}
	return s.SeesPosts(author)
}

// Finds reports whether an author's posts belong on the viewer's pages of the whole site: Everyone, and a tag's.
func (s Sight) Finds(author blog.User) (bool, error) {
	if s.shutOut || !IsListed(author) {
		return false, nil
	}
	return s.Hears(author.Login)
}

// FindsListed is Finds for a login that is known to be listed.
func (s Sight) FindsListed(author blog.Login) (bool, error) {
	return s.Finds(blog.User{Login: author, Standing: blog.Active})
}
