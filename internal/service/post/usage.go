package post

import (
	"cmp"
	"context"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// Usage is what a user stores, and may store.
type Usage struct {
	blog.Amount
	// Quota is in bytes; 0 is none.
	Quota int64 `json:"quota"`
}

// Usage is for the user and for admins.
func (s *Service) Usage(ctx context.Context, viewer blog.User, login blog.Login) (Usage, error) {
	user, err := s.config.Users.Get(ctx, login, blog.NotFound)
	if err != nil || viewer.Login != user.Login && !viewer.Admin {
		return Usage{}, cmp.Or(err, blog.Errorf(blog.Forbidden, "only %q or an admin can see this", login))
	}
	amount, err := s.amountOf(ctx, user.Login)
	return Usage{Amount: amount, Quota: s.config.Quota}, err
}

// Count returns how many posts an author has. It is for services, which ask the visibility rule before they show it.
func (s *Service) Count(ctx context.Context, author blog.Login) (int, error) {
	amount, err := s.amountOf(ctx, author)
	return int(amount.Posts), err
}

// amountOf is cached and never stored, which keeps posting at one write.
func (s *Service) amountOf(ctx context.Context, author blog.Login) (blog.Amount, error) {
	return s.amounts.View(ctx).Get(ctx, author, func(ctx context.Context) (blog.Amount, error) { return s.count(ctx, author) })
}

func (s *Service) count(ctx context.Context, author blog.Login) (amount blog.Amount, _ error) {
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return blog.Amount{}, err
		}
		if !post.Deleted {
			amount = amount.Plus(blog.Amount{Posts: 1, Bytes: int64(post.AllBytes())})
		}
	}
	return amount, nil
}

func (s *Service) checkQuota(ctx context.Context, post *blog.Post) error {
	if s.config.Quota == 0 {
		return nil
	}
	if room, err := s.storage.HasRoom(ctx, post.Author, int64(post.AllBytes())); err != nil || !room {
		return cmp.Or(err, blog.Errorf(blog.QuotaExceeded, "this post would take you past your %s of storage; delete some posts to make room", humanize.IBytes(uint64(s.config.Quota))))
	}
	return nil
}
