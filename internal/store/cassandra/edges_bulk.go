package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// AddSubscriptions implements store.Edges. As in AddEdge, the incoming rows come first.
func (s *Store) AddSubscriptions(ctx context.Context, edges []blog.Edge) error {
	followers, subscriptions := map[blog.List][]blog.Login{}, map[blog.List][]blog.Login{}
	for _, edge := range edges {
		incoming, outgoing := blog.Subscription.To(edge.To), blog.Subscription.From(edge.From)
		followers[incoming], subscriptions[outgoing] = append(followers[incoming], edge.From), append(subscriptions[outgoing], edge.To)
	}
	at := qb.M{"at": time.Now().UnixMicro()}
	if err := s.addToLists(ctx, followers, at); err != nil {
		return err
	}
	return s.addToLists(ctx, subscriptions, at)
}

// listsAtOnce bounds the partitions that a bulk write has in flight.
const listsAtOnce = 64

func (s *Store) addToLists(ctx context.Context, additions map[blog.List][]blog.Login, at qb.M) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(listsAtOnce)
	for l, others := range additions {
		writes.Go(func() error {
			return writeBatches(ctx, s, others, func(other blog.Login) bound {
				lists, row := place(l, other)
				return lists.insert.withRow(row, at)
			})
		})
	}
	return writes.Wait()
}
