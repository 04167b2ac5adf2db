package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Approve lets someone who has asked subscribe to owner. Repeating it is harmless.
func (s *Service) Approve(ctx context.Context, owner, requester blog.Login) error {
	edge, err := s.edgeTo(ctx, owner, blog.Request, requester, blog.NotFound)
	if err != nil {
		return err
	}
	request := edge.Reversed()
	asked, err := s.config.Store.HasEdge(ctx, request)
	if err != nil {
		return err
	}
	if asked {
		if err := s.grant(context.WithoutCancel(ctx), request); err != nil {
			return err
		}
		s.config.Work.Emit(ctx, eventOf(blog.RequestApproved, request))
		return nil
	}
	follows, err := s.config.Store.HasEdge(ctx, request.As(blog.Subscription))
	if err != nil {
		return err
	}
	if !follows {
		return blog.Errorf(blog.NotFound, "%q has not asked to subscribe", request.From)
	}
	return nil
}

// grant turns a request into a subscription.
func (s *Service) grant(ctx context.Context, request blog.Edge) error {
	subscription := request.As(blog.Subscription)
	if err := s.checkRoom(ctx, subscription); err != nil {
		return err
	}
	if _, err := s.addAndRecheck(ctx, subscription); err != nil {
		return err
	}
	return s.remove(ctx, request)
}

// ApproveAll approves those who wait for an account that has gone public, for as
// long as it stays so. It declines any who cannot subscribe.
func (s *Service) ApproveAll(ctx context.Context, owner blog.Login) error {
	waiting := blog.Request.To(owner)
	for requester, err := range blog.WalkList(ctx, waiting, s.config.Store.Logins) {
		if err != nil {
			return err
		}
		// Privacy is read after the request, which therefore stood while the account was public.
		user, err := s.config.Accounts.Get(cache.Bypass(ctx), owner, blog.NotFound)
		if err != nil {
			return err
		}
		if user.Private {
			return nil
		}
		if err := s.approveOrDecline(ctx, waiting.Edge(requester)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) approveOrDecline(ctx context.Context, request blog.Edge) error {
	switch err := s.Approve(ctx, request.To, request.From); blog.CodeOf(err) {
	case "", blog.Unavailable, blog.Internal:
		return err
	default:
		return s.withdraw(ctx, request)
	}
}

// Decline drops someone's request to subscribe to owner. Repeating it is harmless.
func (s *Service) Decline(ctx context.Context, owner, requester blog.Login) error {
	edge, err := s.edgeTo(ctx, owner, blog.Request, requester, blog.NotFound)
	if err != nil {
		return err
	}
	return s.withdraw(ctx, edge.Reversed())
}

// RemoveFollower ends someone's subscription to the actor's own account. Repeating it is harmless.
func (s *Service) RemoveFollower(ctx context.Context, actor blog.User, owner, follower blog.Login) error {
	user, err := s.config.Accounts.Get(ctx, owner, blog.NotFound)
	if err != nil {
		return err
	}
	if user.Login != actor.Login {
		return blog.Errorf(blog.Forbidden, "only %q can remove their followers", owner)
	}
	edge, err := s.edgeTo(ctx, actor.Login, blog.Subscription, follower, blog.NotFound)
	if err != nil {
		return err
	}
	return s.end(ctx, edge.Reversed())
}
