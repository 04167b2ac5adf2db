package view

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Numbers are how long a user's lists are. One that the viewer may not see counts as empty.
type Numbers struct {
	Posts, Followers, Subscriptions int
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
	numbers.Subscriptions, err = s.countSubscriptions(ctx, login)
	numbers.Followers = stored[0][blog.Followers]
	if err == nil && verdict == visibility.Visible {
		numbers.Posts, err = s.config.Posts.Count(ctx, login)
	}
	return numbers, err
}

// countSubscriptions keeps the count and not the list, since one page may show twenty people's.
func (s *Service) countSubscriptions(ctx context.Context, login blog.Login) (int, error) {
	return s.subscriptions.View(ctx).Get(ctx, login, func(ctx context.Context) (count int, _ error) {
		counts, err := s.config.Visibility.CountedBeside(ctx, login)
		if err != nil {
			return 0, err
		}
		authors, err := s.config.Visibility.Subscriptions(cache.Bypass(ctx), login)
		for _, author := range authors {
			if counts(author) {
				count++
			}
		}
		return count, err
	})
}
