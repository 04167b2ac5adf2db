package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Block hides two users from each other, and ends their subscriptions and requests both ways. Repeating it is harmless.
func (s *Service) Block(ctx context.Context, actor, other blog.Login) error {
	block, err := s.restrict(ctx, actor, blog.Block, other, func(relationships blog.Relationships) blog.Logins { return relationships.Blocks })
	if err != nil {
		return err
	}
	return s.endBothWays(context.WithoutCancel(ctx), block)
}

// Unblock is the reverse of Block, but brings no subscription back.
func (s *Service) Unblock(ctx context.Context, actor, other blog.Login) error {
	block, err := s.edgeTo(ctx, actor, blog.Block, other, blog.NotFound)
	if err != nil {
		return err
	}
	blocked, err := s.config.Store.HasEdge(ctx, block)
	if err == nil && blocked {
		// A block that was interrupted has left them, and only the block hides them.
		err = s.endBothWays(ctx, block)
	}
	if err != nil {
		return err
	}
	return s.remove(ctx, block)
}

func (s *Service) endBothWays(ctx context.Context, edge blog.Edge) error {
	if err := s.end(ctx, edge); err != nil {
		return err
	}
	return s.end(ctx, edge.Reversed())
}

// Mute keeps another user out of the actor's feeds and notifications. Repeating it is harmless.
func (s *Service) Mute(ctx context.Context, actor, other blog.Login) error {
	_, err := s.restrict(ctx, actor, blog.Mute, other, func(relationships blog.Relationships) blog.Logins { return relationships.Mutes })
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

// restrict adds a block or a mute to those that held picks from the actor's relationships.
func (s *Service) restrict(ctx context.Context, actor blog.Login, relation blog.Relation, other blog.Login, held func(blog.Relationships) blog.Logins) (blog.Edge, error) {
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
	_, err = s.addAndRecheck(context.WithoutCancel(ctx), edge)
	return edge, err
}
