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
	filter := s.config.Visibility.For(ctx, viewer)
	return numbers, each(users, func(i int, user blog.User) (err error) {
		numbers[i], err = s.numbersOf(ctx, filter, user)
		return err
	})
}

func (s *Service) numbersOf(ctx context.Context, filter *visibility.Filter, user blog.User) (numbers Numbers, _ error) {
	access, err := filter.Access(user)
	if err != nil {
		return numbers, err
	}
	if access == visibility.Withheld {
		return numbers, nil
	}
	stored, err := s.config.Tallies.Of(ctx, []blog.PostRef{blog.FollowersOf(user.Login).Subject})
	if err != nil {
		return numbers, err
	}
	numbers.Followers = stored[0][blog.Followers]
	if numbers.Subscriptions, err = s.countSubscriptions(ctx, user.Login); err != nil {
		return numbers, err
	}
	if access == visibility.Open {
		numbers.Posts, err = s.countPosts(ctx, filter, user)
	}
	return numbers, err
}

// countPosts asks the rule only about the visibilities that the author has used. For most
// authors that spares a look at the viewer's subscriptions.
func (s *Service) countPosts(ctx context.Context, filter *visibility.Filter, author blog.User) (count int, _ error) {
	inventory, err := s.config.Posts.Inventory(ctx, author.Login)
	if err != nil {
		return 0, err
	}
	for _, each := range blog.Visibilities {
		if inventory.ByVisibility[each] == 0 {
			continue
		}
		sees, err := filter.Sees(author, &blog.Post{Author: author.Login, Visibility: each})
		if err != nil {
			return 0, err
		}
		if sees {
			count += inventory.ByVisibility[each]
		}
	}
	return count, nil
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
