package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// FinishBlock completes a block, or the lifting of one, that was interrupted.
func (s *Service) FinishBlock(ctx context.Context, block blog.Edge) error {
	if err := s.write(ctx, block, s.config.Store.RepairEdge); err != nil {
		return err
	}
	return s.endIfBlocked(ctx, block)
}

// endIfBlocked ends the subscriptions and requests that stand beside a block.
func (s *Service) endIfBlocked(ctx context.Context, block blog.Edge) error {
	blocked, err := s.config.Store.HasEdge(ctx, block)
	if err != nil {
		return err
	}
	if !blocked {
		return nil
	}
	for _, edge := range []blog.Edge{block, block.Reversed()} {
		stands, err := s.Has(ctx, edge.From, edge.To)
		if err != nil {
			return err
		}
		if !stands {
			continue
		}
		if err := s.end(ctx, edge); err != nil {
			return err
		}
	}
	return nil
}

// Repair finishes or undoes those writes of a user's edges that were interrupted, and returns the blocks among them.
func (s *Service) Repair(ctx context.Context, user blog.User) (blocks []blog.Edge, _ error) {
	halves, err := s.config.Store.HalfEdges(ctx, user.Login)
	if err != nil {
		return nil, err
	}
	for _, edge := range halves {
		if err := s.write(ctx, edge, s.config.Store.RepairEdge); err != nil {
			return nil, err
		}
		if edge.Relation == blog.Block {
			blocks = append(blocks, edge)
		}
	}
	for _, relation := range blog.Relations {
		for other, err := range blog.WalkList(ctx, relation.From(user.Login), s.config.Store.Logins) {
			if err != nil {
				return nil, err
			}
			if err := s.recheckOld(ctx, relation.From(user.Login).Edge(other)); err != nil {
				return nil, err
			}
		}
	}
	if user.Private || user.Login.IsRemote() {
		return blocks, nil
	}
	return blocks, s.ApproveAll(ctx, user.Login)
}

// recheckOld does what addAndRecheck and grant would have done after writing an edge.
func (s *Service) recheckOld(ctx context.Context, edge blog.Edge) error {
	users, err := s.config.Accounts.FindAll(ctx, []blog.Login{edge.To})
	if err != nil {
		return err
	}
	switch {
	case edge.To.IsRemote() && edge.Relation == blog.Block && !users[0].Exists():
		return nil // They may come back.
	case !users[0].Exists():
		return s.remove(ctx, edge)
	case edge.Relation == blog.Block:
		return s.endIfBlocked(ctx, edge)
	case edge.Relation != blog.Request:
		return nil
	}
	granted, err := s.config.Store.HasEdge(ctx, edge.As(blog.Subscription))
	if err != nil {
		return err
	}
	if !granted {
		return nil
	}
	return s.remove(ctx, edge)
}

// EndAllOf ends the subscriptions and requests of someone on another server, both ways.
func (s *Service) EndAllOf(ctx context.Context, login blog.Login) error {
	for _, list := range []blog.List{blog.Request.From(login), blog.Request.To(login), blog.Subscription.From(login), blog.Subscription.To(login)} {
		for other, err := range blog.WalkList(ctx, list, s.config.Store.Logins) {
			if err != nil {
				return err
			}
			if err := s.end(ctx, list.Edge(other)); err != nil {
				return err
			}
		}
	}
	return nil
}
