package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

// edgeGrace is how long an edge's second row may follow its first.
const edgeGrace = 15 * time.Second

// HalfEdges implements store.Edges.
func (s *Store) HalfEdges(ctx context.Context, login blog.Login) (halves []blog.Edge, _ error) {
	for _, relation := range blog.Relations {
		for _, own := range []blog.List{relation.From(login), relation.To(login)} {
			for other, err := range blog.WalkList(ctx, own, s.Logins) {
				if err != nil {
					return nil, err
				}
				_, found, err := s.listed(ctx, blog.List{Owner: other, Relation: relation, Incoming: !own.Incoming}, login)
				if err != nil {
					return nil, err
				}
				if !found {
					halves = append(halves, own.Edge(other))
				}
			}
		}
	}
	return halves, nil
}

// RepairEdge implements store.Edges. It writes at the time of the row that it found, and so loses to any later write.
func (s *Store) RepairEdge(ctx context.Context, edge blog.Edge) error {
	incoming := edge.Relation.To(edge.To)
	listedAt, isListed, err := s.listed(ctx, incoming, edge.From)
	if err != nil {
		return err
	}
	addedAt, exists, err := s.edgeWritten(ctx, edge)
	if err != nil {
		return err
	}
	switch {
	case exists && !isListed:
		lists, row := place(incoming, edge.From)
		return s.write(ctx, lists.insert.withRow(row, qb.M{"at": addedAt + 1}))
	case isListed && !exists && time.Since(time.UnixMicro(listedAt)) > edgeGrace:
		// A row of schema version 1 does not say when it was written.
		if listedAt == 0 {
			listedAt = time.Now().Add(-edgeGrace).UnixMicro()
		}
		return s.removeFrom(ctx, incoming, edge.From, listedAt)
	}
	return nil
}
