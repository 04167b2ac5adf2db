package relation

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

var errBlocked = blog.Errorf(blog.Forbidden, "you cannot subscribe to this account")

// Add subscribes reader to author or, if that account is private, asks it to
// approve. Repeating it is harmless.
func (s *Service) Add(ctx context.Context, reader, author blog.Login) (asked bool, err error) {
	user, err := s.config.Accounts.Get(ctx, author, blog.UnknownLogin)
	if err != nil {
		return false, err
	}
	edge := blog.Edge{From: reader, Relation: blog.Subscription, To: user.Login}
	if asked, err = s.subscribe(ctx, edge, user); err != nil {
		return false, err
	}
	kind := blog.Subscribed
	if asked {
		kind = blog.Requested
	}
	s.config.Work.Emit(ctx, eventOf(kind, edge))
	return asked, nil
}

func (s *Service) subscribe(ctx context.Context, edge blog.Edge, user blog.User) (asked bool, err error) {
	relationships, err := s.config.Visibility.Relationships(ctx, edge.From)
	if err != nil {
		return false, err
	}
	if relationships.Blocked(user.Login) {
		return false, errBlocked
	}
	if follows, err := s.config.Store.HasEdge(ctx, edge); err != nil {
		return false, err
	} else if follows {
		// The first attempt may have died before its notice. Writing again could undo a removal.
		return false, s.write(ctx, edge, func(context.Context, blog.Edge) error { return nil })
	}
	if err := s.checkRoom(ctx, edge); err != nil {
		return false, err
	}
	ctx = context.WithoutCancel(ctx)
	if !needsApproval(edge, user) {
		if user, err = s.addAndRecheck(ctx, edge); err != nil {
			return false, err
		}
		if !needsApproval(edge, user) {
			return false, nil
		}
		if err := s.remove(ctx, edge); err != nil { // The account has just gone private.
			return false, err
		}
	}
	return s.ask(ctx, edge.As(blog.Request), relationships)
}

// needsApproval is always true of someone on another server, which must accept.
func needsApproval(edge blog.Edge, author blog.User) bool {
	return author.Private && edge.From != edge.To || edge.To.IsRemote()
}

func (s *Service) checkRoom(ctx context.Context, subscription blog.Edge) error {
	room, err := s.subscriptions.HasRoom(ctx, subscription.From, 1)
	if err != nil {
		return err
	}
	if !room {
		return errFull(subscription)
	}
	return nil
}

func (s *Service) ask(ctx context.Context, request blog.Edge, relationships blog.Relationships) (asked bool, err error) {
	if len(relationships.Requested) >= Limit && !relationships.Requested.Has(request.To) {
		return false, errFull(request)
	}
	if !relationships.Requested.Has(request.To) {
		s.config.Work.Emit(ctx, eventOf(blog.RequestWithdrawn, request))
	}
	author, err := s.addAndRecheck(ctx, request)
	if err != nil {
		return false, err
	}
	if needsApproval(request, author) {
		return true, nil
	}
	return false, s.grant(ctx, request) // The account has just gone public, too soon to see this request.
}

// addAndRecheck writes an edge, reads afresh what could forbid it, and undoes it if it must. A
// deletion, a block and a change of privacy each write first and look at the edges after, so
// either they see this write or this sees theirs. It returns the user at the far end.
func (s *Service) addAndRecheck(ctx context.Context, edge blog.Edge) (blog.User, error) {
	if err := s.add(ctx, edge); err != nil {
		return blog.User{}, err
	}
	far, err := s.recheck(cache.Bypass(ctx), edge)
	if err != nil {
		err = cmp.Or(s.remove(ctx, edge), err)
	}
	return far, err
}

func (s *Service) recheck(ctx context.Context, edge blog.Edge) (far blog.User, err error) {
	var forbidding []blog.Edge
	ifMissing := blog.NotFound
	if edge.Relation == blog.Subscription || edge.Relation == blog.Request {
		forbidding, ifMissing = []blog.Edge{edge.As(blog.Block), edge.Reversed().As(blog.Block)}, blog.UnknownLogin
	}
	var reads errgroup.Group
	for _, block := range forbidding {
		reads.Go(func() error {
			blocked, err := s.config.Store.HasEdge(ctx, block)
			if err != nil {
				return err
			}
			if blocked {
				return errBlocked
			}
			return nil
		})
	}
	reads.Go(func() error {
		ends := []blog.Login{edge.From, edge.To}
		users, err := s.config.Accounts.FindAll(ctx, ends)
		if err != nil {
			return err
		}
		far = users[1]
		for i, user := range users {
			if !user.Exists() {
				return blog.NoSuchUser(ifMissing, string(ends[i]))
			}
		}
		return nil
	})
	err = reads.Wait()
	return far, err
}

// Remove is the reverse of Add.
func (s *Service) Remove(ctx context.Context, reader, author blog.Login) error {
	edge, err := s.edgeTo(ctx, reader, blog.Subscription, author, blog.UnknownLogin)
	if err != nil {
		return err
	}
	return s.end(ctx, edge)
}

// end removes a subscription, and first any request that could become one.
func (s *Service) end(ctx context.Context, edge blog.Edge) error {
	request := edge.As(blog.Request)
	asked, err := s.config.Store.HasEdge(ctx, request)
	if err != nil {
		return err
	}
	if asked {
		if err := s.withdraw(ctx, request); err != nil {
			return err
		}
	}
	return s.remove(ctx, edge.As(blog.Subscription))
}

// withdraw ends a request without a subscription.
func (s *Service) withdraw(ctx context.Context, request blog.Edge) error {
	if err := s.remove(ctx, request); err != nil {
		return err
	}
	s.config.Work.Emit(ctx, eventOf(blog.RequestWithdrawn, request))
	return nil
}
