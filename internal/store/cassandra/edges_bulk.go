package cassandra

import (
	"context"
	"slices"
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

// Most lists gain one row, and a request costs more than a row does. So a batch spans partitions, as many as Cassandra takes without a warning.
const listRowsABatch, batchesAtOnce = 10, 32

func (s *Store) addToLists(ctx context.Context, additions map[blog.List][]blog.Login, at qb.M) error {
	var rows []bound
	for l, others := range additions {
		for _, other := range others {
			lists, row := place(l, other)
			rows = append(rows, lists.insert.withRow(row, at))
		}
	}
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(batchesAtOnce)
	for batch := range slices.Chunk(rows, listRowsABatch) {
		writes.Go(func() error { return s.writeTogether(ctx, batch...) })
	}
	return writes.Wait()
}
