// Package view builds what a screen needs, for a whole page at once and for
// every front. Its queries grow with the page, never with followers or likes.
package view

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Service needs.
type Config struct {
	Accounts   *account.Service
	Posts      *post.Service
	Relations  *relation.Service
	Reactions  *reaction.Service
	Tallies    *tally.Service
	Visibility *visibility.Rule
}

// Service builds views.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Expand says what to add to posts.
type Expand struct{ Author, Reactions bool }

// Post is a post with what was asked of it. By is set by Expand.Author, and the rest by Expand.Reactions.
type Post struct {
	*blog.Post
	By blog.User
	blog.Tally
	// Liked is whether the viewer likes it.
	Liked bool
}

// Posts adds to posts that a service has returned to viewer.
func (s *Service) Posts(ctx context.Context, viewer blog.User, posts []*blog.Post, expand Expand) ([]Post, error) {
	shown, refs, logins := make([]Post, len(posts)), make([]blog.PostRef, len(posts)), make([]blog.Login, len(posts))
	for i, post := range posts {
		shown[i].Post, refs[i], logins[i] = post, post.Ref(), post.Author
	}
	if expand.Author {
		authors, err := s.config.Accounts.FindAll(ctx, logins)
		if err != nil {
			return nil, err
		}
		for i, author := range authors {
			shown[i].By = visibility.Profile(viewer, author)
		}
	}
	if !expand.Reactions {
		return shown, nil
	}
	numbers, err := s.config.Tallies.Of(ctx, refs)
	if err != nil {
		return nil, err
	}
	liked, err := s.config.Reactions.Liked(ctx, viewer.Login, refs)
	for i, ref := range refs {
		shown[i].Tally, shown[i].Liked = blog.Tally{Likes: numbers[i][blog.Likes], Comments: numbers[i][blog.Comments]}, liked[ref]
	}
	return shown, err
}

// Numbers are how long a user's lists are. One that the viewer may not see counts as empty.
type Numbers struct {
	Posts, Followers, Subscriptions int
	// Own is 1 for a user who subscribes to themselves, and so is on both their lists.
	Own int
}

// Numbers returns those of each user, in the same order.
func (s *Service) Numbers(ctx context.Context, viewer blog.User, users []blog.User) ([]Numbers, error) {
	numbers := make([]Numbers, len(users))
	return numbers, s.each(ctx, viewer, users, func(i int, verdict visibility.Verdict) (err error) {
		numbers[i], err = s.numbersOf(ctx, users[i].Login, verdict)
		return err
	})
}

func (s *Service) numbersOf(ctx context.Context, login blog.Login, verdict visibility.Verdict) (numbers Numbers, err error) {
	if verdict == visibility.Withheld {
		return numbers, nil
	}
	stored, err := s.config.Tallies.Of(ctx, []blog.PostRef{blog.FollowersOf(login).Subject})
	if err != nil {
		return numbers, err
	}
	subscriptions, err := s.config.Visibility.Subscriptions(ctx, login)
	numbers = Numbers{Followers: stored[0][blog.Followers], Subscriptions: len(subscriptions)}
	if subscriptions.Has(login) {
		numbers.Own = 1
	}
	if err == nil && verdict == visibility.Visible {
		numbers.Posts, err = s.config.Posts.Count(ctx, login)
	}
	return numbers, err
}

// Profile is a user as a viewer sees them.
type Profile struct {
	blog.User
	Numbers
	relation.Stance
	// Withheld means that privacy or a block keeps the user's lists from the viewer.
	Withheld bool
}

// Profile returns the user whom viewer means by a login.
func (s *Service) Profile(ctx context.Context, viewer blog.User, login blog.Login) (Profile, error) {
	user, err := s.config.Accounts.Profile(ctx, viewer, login)
	if err != nil {
		return Profile{}, err
	}
	profiles, err := s.Profiles(ctx, viewer, []blog.User{user})
	return profiles[0], err
}

// Profiles adds to users whom a service has returned to viewer.
func (s *Service) Profiles(ctx context.Context, viewer blog.User, users []blog.User) ([]Profile, error) {
	profiles := make([]Profile, len(users))
	return profiles, s.each(ctx, viewer, users, func(i int, verdict visibility.Verdict) (err error) {
		profile := &profiles[i]
		profile.User, profile.Withheld = users[i], verdict == visibility.Withheld
		if profile.Numbers, err = s.numbersOf(ctx, profile.Login, verdict); err == nil {
			profile.Stance, err = s.config.Relations.StanceTo(ctx, viewer, profile.Login)
		}
		return err
	})
}

const parallelism = 8

// each calls visit with what viewer may see of each user, several at a time.
func (s *Service) each(ctx context.Context, viewer blog.User, users []blog.User, visit func(i int, verdict visibility.Verdict) error) error {
	sight := s.config.Visibility.Sight(ctx, viewer)
	var reads errgroup.Group
	reads.SetLimit(parallelism)
	for i, user := range users {
		reads.Go(func() error {
			verdict, err := sight.Of(user)
			if err != nil {
				return err
			}
			return visit(i, verdict)
		})
	}
	return reads.Wait()
}
