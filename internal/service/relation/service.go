// Package relation holds the rules for how users stand to one another:
// subscriptions, requests to private accounts, blocks and mutes.
package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/allowance"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Limit is how many subscriptions one user may have, and likewise requests, blocks and
// mutes. Concurrent requests can each take the last place, which spares them all a transaction.
const Limit = 10_000

// Store is the part of store.Store that relations use.
type Store interface {
	AddEdge(ctx context.Context, edge blog.Edge) error
	AddSubscriptions(ctx context.Context, edges []blog.Edge) error
	RemoveEdge(ctx context.Context, edge blog.Edge) error
	HalfEdges(ctx context.Context, login blog.Login) ([]blog.Edge, error)
	RepairEdge(ctx context.Context, edge blog.Edge) error
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	CountLogins(ctx context.Context, list blog.List) (int, error)
}

// Accounts finds accounts.
type Accounts interface {
	Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
}

// Config is what a Service needs.
type Config struct {
	Store      Store
	Accounts   Accounts
	Tallies    *tally.Service
	Work       *work.Queue
	Outbox     *outbox.Outbox
	Visibility *visibility.Rule
	Notices    changes.Bus
}

// Service applies the rules.
type Service struct {
	config        Config
	subscriptions *allowance.Allowance
}

// New returns a Service that listens to config.Notices.
func New(config Config) *Service {
	s := &Service{config: config, subscriptions: allowance.New(Limit, func(ctx context.Context, reader blog.Login) (int64, error) {
		count, err := config.Store.CountLogins(ctx, blog.Subscription.From(reader))
		return int64(count), err
	})}
	config.Notices.Listen(func(change blog.Change) {
		switch change.Kind {
		case blog.SubscriptionsChanged:
			s.subscriptions.Raise(change.Login, 1)
		case blog.AnythingChanged:
			s.subscriptions.Forget()
		default:
		}
	})
	return s
}

// Every edge but a Loader's is written by add or remove.
func (s *Service) add(ctx context.Context, edge blog.Edge) error {
	return s.config.Outbox.TellIfNew(ctx, newsOf(edge, blog.SubscribedNews), func() error { return s.write(ctx, edge, s.config.Store.AddEdge) })
}

func (s *Service) remove(ctx context.Context, edge blog.Edge) error {
	return s.config.Outbox.TellIfNew(ctx, newsOf(edge, blog.UnsubscribedNews), func() error { return s.write(ctx, edge, s.config.Store.RemoveEdge) })
}

// newsOf takes the type for a subscription.
func newsOf(edge blog.Edge, ofSubscription blog.NewsType) blog.News {
	news := blog.News{Login: edge.From, Other: edge.To}
	switch edge.Relation {
	case blog.Subscription:
		news.Type = ofSubscription
	case blog.Request:
		news.Type = blog.RequestNews
	case blog.Block:
		news.Type = blog.BlockNews
	default:
	}
	return news
}

func (s *Service) write(ctx context.Context, edge blog.Edge, write func(context.Context, blog.Edge) error) error {
	err := changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return write(ctx, edge) }, changesOf(edge)...)
	if edge.Relation == blog.Subscription {
		s.config.Tallies.Changed(ctx, blog.FollowersOf(edge.To))
	}
	return err
}

func eventOf(kind blog.EventKind, edge blog.Edge) blog.Event {
	return blog.Event{Kind: kind, Login: edge.From, Other: edge.To}
}

func changesOf(edge blog.Edge) []blog.Change {
	switch edge.Relation {
	case blog.Subscription:
		return []blog.Change{{Kind: blog.SubscriptionsChanged, Login: edge.From}}
	case blog.Block:
		return []blog.Change{{Kind: blog.RelationshipsChanged, Login: edge.From}, {Kind: blog.RelationshipsChanged, Login: edge.To}}
	default:
		return []blog.Change{{Kind: blog.RelationshipsChanged, Login: edge.From}}
	}
}

// edgeTo returns the edge from a user to the one whom they name.
func (s *Service) edgeTo(ctx context.Context, from blog.Login, relation blog.Relation, named blog.Login, ifMissing blog.Code) (blog.Edge, error) {
	other, err := s.config.Accounts.Get(ctx, named, ifMissing)
	return blog.Edge{From: from, Relation: relation, To: other.Login}, err
}

func errFull(edge blog.Edge) error {
	return blog.Errorf(blog.SubscriptionLimit, "%q has %d %ss, which is the limit; end one of them first", edge.From, Limit, edge.Relation)
}
