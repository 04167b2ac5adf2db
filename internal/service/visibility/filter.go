package visibility

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// Filter is the rule for one viewer during one request. It reads how the viewer
// stands to others only when it must, and once however often it is asked.
type Filter struct {
	viewer blog.User
	// shutOut is set for a stranger on a members-only site.
	shutOut       bool
	relationships func() (blog.Relationships, error)
	subscriptions func() (blog.Logins, error)
}

// For returns the rule for a viewer, who is the zero User for a stranger.
func (r *Rule) For(ctx context.Context, viewer blog.User) *Filter {
	login := viewer.Login
	return &Filter{
		viewer:        viewer,
		shutOut:       r.CheckMember(viewer) != nil,
		relationships: sync.OnceValues(func() (blog.Relationships, error) { return r.Relationships(ctx, login) }),
		subscriptions: sync.OnceValues(func() (blog.Logins, error) { return r.Subscriptions(ctx, login) }),
	}
}

// Access is what a viewer may see of an account. The name, the bio and the
// avatar are apart from it: see Profile. Each post has a say too: see Sees.
type Access int

const (
	// Withheld is for privacy or a block. Posts are as if absent, and lists are refused.
	Withheld Access = iota
	// Hidden is for an account that is suspended or deleted. It has no posts, but its lists of people stay.
	Hidden
	// Open is all that its posts allow.
	Open
)

// Access returns what the viewer may see of an account.
func (f *Filter) Access(account blog.User) (Access, error) {
	switch {
	case f.shutOut:
		return Withheld, nil
	case !account.Exists():
		return Hidden, nil
	case f.viewer.IsAdmin():
		return Open, nil
	}
	admitted, err := f.isAdmitted(account)
	switch {
	case err != nil:
		return Withheld, err
	case !admitted:
		return Withheld, nil
	case !account.IsActive():
		return Hidden, nil
	}
	return Open, nil
}

// isAdmitted applies what the two users have chosen.
func (f *Filter) isAdmitted(account blog.User) (bool, error) {
	if f.viewer.Login == account.Login {
		return true, nil
	}
	blocked, err := f.isBlocked(account.Login)
	if err != nil {
		return false, err
	}
	if blocked || !account.Private {
		return !blocked, nil
	}
	return f.follows(account.Login)
}

func (f *Filter) isBlocked(other blog.Login) (bool, error) {
	relationships, err := f.relationships()
	return relationships.Blocked(other), err
}

func (f *Filter) follows(other blog.Login) (bool, error) {
	subscriptions, err := f.subscriptions()
	return subscriptions.Has(other), err
}

// CheckLists refuses a viewer from whom an account's lists are withheld. It does
// not say whether privacy or a block is the reason.
func (f *Filter) CheckLists(account blog.User) error {
	access, err := f.Access(account)
	if err != nil {
		return err
	}
	if access == Withheld {
		return blog.Errorf(blog.Forbidden, "%q does not show this to you", account.Login)
	}
	return nil
}

// SeesUser reports whether the viewer is shown another user in a search, or under a post.
// Privacy does not hide likes and comments, since they were left in another's place.
func (f *Filter) SeesUser(other blog.User) (bool, error) {
	if f.viewer.IsAdmin() {
		return other.Exists(), nil
	}
	blocked, err := f.isBlocked(other.Login)
	if err != nil {
		return false, err
	}
	return other.IsActive() && !f.shutOut && !blocked, nil
}

// Ignores reports whether a block or a mute keeps another user out of the viewer's
// feeds and notifications. That holds for an admin too.
func (f *Filter) Ignores(other blog.Login) (bool, error) {
	relationships, err := f.relationships()
	if err != nil {
		return true, err
	}
	return relationships.Blocked(other) || relationships.Mutes.Has(other), nil
}
