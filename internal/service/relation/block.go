package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Block hides two users from each other, and ends their subscriptions and requests both ways. Repeating it is harmless.
func (s *Service) Block(ctx context.Context, actor, other blog.Login) error {
	block, err := s.newRestriction(ctx, actor, blog.Block, other, func(r blog.Relationships) blog.Logins { return r.Blocks })
	if err != nil {
		return err
	}
	return s.config.Work.Commit(ctx, eventOf(blog.BlockChanged, block), func(ctx context.Context) error {
		if _, err := s.addAndRecheck(ctx, block); err != nil {
			return err
		}
		return s.endBothWays(ctx, block)
	})
}

// Unblock is the reverse of Block, but brings no subscription back.
func (s *Service) Unblock(ctx context.Context, actor, other blog.Login) error {
	block, err := s.edgeTo(ctx, actor, blog.Block, other, blog.NotFound)
	if err != nil {
		return err
	}
	return s.config.Work.Commit(ctx, eventOf(blog.BlockChanged, block), func(ctx context.Context) error {
		// A block that was interrupted has left them, and only the block hides them.
		if err := s.endIfBlocked(ctx, block); err != nil {
			return err
		}
		return s.remove(ctx, block)
	})
}

func (s *Service) endBothWays(ctx context.Context, edge blog.Edge) error {
	if err := s.end(ctx, edge); err != nil {
		return err
	}
	return s.end(ctx, edge.Reversed())
}

// Mute keeps another user out of the actor's feeds and notifications. Repeating it is harmless.
func (s *Service) Mute(ctx context.Context, actor, other blog.Login) error {
	mute, err := s.newRestriction(ctx, actor, blog.Mute, other, func(r blog.Relationships) blog.Logins { return r.Mutes })
	if err != nil {
		return err
	}
	_, err = s.addAndRecheck(context.WithoutCancel(ctx), mute)
	return err
}

// Unmute is the reverse of Mute.
func (s *Service) Unmute(ctx context.Context, actor, other blog.Login) error {
	mute, err := s.edgeTo(ctx, actor, blog.Mute, other, blog.NotFound)
	if err != nil {
		return err
	}
	return s.remove(ctx, mute)
}

// newRestriction returns a block or a mute, if there is room for it among those that held picks from the actor's relationships.
func (s *Service) newRestriction(ctx context.Context, actor blog.Login, relation blog.Relation, other blog.Login, held func(blog.Relationships) blog.Logins) (blog.Edge, error) {
	edge, err := s.edgeTo(ctx, actor, relation, other, blog.NotFound)
	if err != nil {
		return edge, err
	}
	if edge.To == actor {
		return edge, blog.Errorf(blog.InvalidParameter, "you cannot %s yourself", relation)
	}
	relationships, err := s.config.Visibility.Relationships(ctx, actor)
	if err != nil {
		return edge, err
	}
	if len(held(relationships)) >= Limit && !held(relationships).Has(edge.To) {
		return edge, errFull(edge)
	}
	return edge, nil
}
