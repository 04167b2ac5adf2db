package visibility

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// Verdict is what a viewer may see of an author. The name, the bio and the
// avatar are apart from it: see Profile.
type Verdict int

const (
	// Withheld is for privacy or a block. Posts are as if absent, and lists are refused.
	Withheld Verdict = iota
	// Hidden is for an author who is suspended or deleted. They have no posts, but their lists of people stay.
	Hidden
	// Visible is everything.
	Visible
)

// Sight is the rule for one viewer during one request. It reads how the viewer
// stands to others only when it must, and once however many authors it is asked about.
type Sight struct {
	viewer        blog.User
	shutOut       bool
	relationships func() (blog.Relationships, error)
	subscriptions func() (blog.Logins, error)
}

// Sight returns the rule for a viewer, who is the zero User for a stranger.
func (r *Rule) Sight(ctx context.Context, viewer blog.User) Sight {
	return Sight{
		viewer:        viewer,
		shutOut:       r.config.MembersOnly && !viewer.IsActive(),
		relationships: sync.OnceValues(func() (blog.Relationships, error) { return r.Relationships(ctx, viewer.Login) }),
		subscriptions: sync.OnceValues(func() (blog.Logins, error) { return r.Subscriptions(ctx, viewer.Login) }),
	}
}

// Of returns what the viewer may see of an author.
func (s Sight) Of(author blog.User) (Verdict, error) {
	switch {
	case s.shutOut:
		return Withheld, nil
	case !author.Exists():
		return Hidden, nil
	case s.viewer.Admin:
		return Visible, nil
	}
	if let, err := s.isLetIn(author); err != nil || !let {
		return Withheld, err
	}
	if !author.IsActive() {
		return Hidden, nil
	}
	return Visible, nil
}

// isLetIn applies what the two users have chosen.
func (s Sight) isLetIn(author blog.User) (bool, error) {
	if s.viewer.Login == author.Login {
		return true, nil
	}
	if relationships, err := s.relationships(); err != nil || relationships.Blocked(author.Login) {
		return false, err
	}
	if !author.Private {
		return true, nil
	}
	approvedBy, err := s.subscriptions()
	return approvedBy.Has(author.Login), err
}

// SeesPosts reports whether the viewer may see an author's posts.
func (s Sight) SeesPosts(author blog.User) (bool, error) {
	verdict, err := s.Of(author)
	return verdict == Visible, err
}

// CheckLists refuses a viewer from whom an author's lists are withheld. It does
// not say whether privacy or a block is the reason.
func (s Sight) CheckLists(author blog.User) error {
	verdict, err := s.Of(author)
	if err == nil && verdict == Withheld {
		return blog.Errorf(blog.Forbidden, "%q does not show this to you", author.Login)
	}
	return err
}

// Hears reports whether what another user does belongs in the viewer's feeds and
// notifications. Blocks and mutes hold here for an admin too.
func (s Sight) Hears(other blog.Login) (bool, error) {
	relationships, err := s.relationships()
	return err == nil && !relationships.Blocked(other) && !relationships.Mutes.Has(other), err
}
