package relation

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

// listBatch is small because each login costs a lookup, and a page may want only a few.
const listBatch = 64

// List yields the profiles on a list that viewer may see, sorted, from the one after a login.
func (s *Service) List(ctx context.Context, viewer blog.User, list blog.List, after blog.Login) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		list, err := s.checkList(ctx, viewer, list)
		if err != nil {
			yield(blog.User{}, err)
			return
		}
		for cursor := after; ; {
			logins, err := s.config.Store.Logins(ctx, list, cursor, listBatch)
			if err != nil {
				yield(blog.User{}, err)
				return
			}
			users, err := s.config.Accounts.FindAll(ctx, logins)
			if err != nil {
				yield(blog.User{}, err)
				return
			}
			for _, user := range users {
				if isShown(viewer, list, user) && !yield(visibility.Profile(viewer, user), nil) {
					return
				}
			}
			if len(logins) < listBatch {
				return
			}
			cursor = logins[listBatch-1]
		}
	}
}

// isShown leaves out the list's owner, who subscribes to themselves only to see their own posts. Suspended
// accounts are for an admin, who may want to reinstate them, and for someone who may want to take them off a list.
func isShown(viewer blog.User, list blog.List, user blog.User) bool {
	if !user.Exists() || user.Login == list.Owner {
		return false
	}
	isKeptByViewer := list.Owner == viewer.Login && list != blog.Subscription.To(viewer.Login)
	return user.IsActive() || viewer.IsAdmin() || isKeptByViewer
}

// checkList returns the list under its owner's own login. Subscriptions are seen by whoever
// sees the owner's lists. The rest are for the owner alone, who is never told who blocks or mutes them.
func (s *Service) checkList(ctx context.Context, viewer blog.User, list blog.List) (blog.List, error) {
	owner, err := s.config.Accounts.Get(ctx, list.Owner, blog.NotFound)
	switch list.Owner = owner.Login; {
	case err != nil:
	case list.Relation == blog.Subscription:
		err = s.config.Visibility.For(ctx, viewer).CheckLists(owner)
	case viewer.Login != owner.Login, list.Incoming && list.Relation != blog.Request:
		err = blog.Errorf(blog.Forbidden, "this list is not yours to see")
	}
	return list, err
}

// Has reports whether reader subscribes to author, or has asked to.
func (s *Service) Has(ctx context.Context, reader, author blog.Login) (bool, error) {
	edge := blog.Edge{From: reader, Relation: blog.Subscription, To: author}
	follows, err := s.config.Store.HasEdge(ctx, edge)
	if err != nil {
		return follows, err
	}
	if follows {
		return follows, nil
	}
	return s.config.Store.HasEdge(ctx, edge.As(blog.Request))
}

// Relationship is how a viewer stands to another user.
type Relationship struct {
	Subscribed, Requested, Blocked, Muted bool
	FollowsViewer, RequestedViewer        bool
	// BlocksViewer is for leaving out what would be refused. The API does not tell it.
	BlocksViewer bool
}

// RelationshipTo returns the zero Relationship for a stranger, and for the viewer themselves.
func (s *Service) RelationshipTo(ctx context.Context, viewer blog.User, other blog.Login) (relationship Relationship, err error) {
	if viewer.Login == "" || viewer.Login == other {
		return relationship, nil
	}
	relationships, err := s.config.Visibility.Relationships(ctx, viewer.Login)
	relationship = Relationship{Requested: relationships.Requested.Has(other), Blocked: relationships.Blocks.Has(other), Muted: relationships.Mutes.Has(other), BlocksViewer: relationships.BlockedBy.Has(other)}
	if err != nil {
		return relationship, err
	}
	if relationships.Blocked(other) {
		return relationship, nil
	}
	edge := blog.Edge{From: viewer.Login, Relation: blog.Subscription, To: other}
	if relationship.Subscribed, err = s.config.Store.HasEdge(ctx, edge); err == nil {
		relationship.FollowsViewer, err = s.config.Store.HasEdge(ctx, edge.Reversed())
	}
	if err != nil {
		return relationship, err
	}
	if viewer.Private && !relationship.FollowsViewer {
		relationship.RequestedViewer, err = s.config.Store.HasEdge(ctx, edge.Reversed().As(blog.Request))
	}
	return relationship, err
}
