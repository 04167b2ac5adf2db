package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Edges holds how users stand to one another, for reading from either end.
type Edges interface {
	AddEdge(ctx context.Context, edge blog.Edge) error
	// AddSubscriptions is AddEdge for many, in fewer writes.
	AddSubscriptions(ctx context.Context, edges []blog.Edge) error
	// RemoveEdge wins over the write that added the edge, whatever the clocks say.
	RemoveEdge(ctx context.Context, edge blog.Edge) error
	// HalfEdges returns those of a user's edges, either way, that an interrupted write has left on only one list.
	HalfEdges(ctx context.Context, login blog.Login) ([]blog.Edge, error)
	// RepairEdge makes both lists agree with HasEdge, unless the edge may still be being written.
	RepairEdge(ctx context.Context, edge blog.Edge) error
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	// Logins pages through a list, which is sorted by bytes.
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	CountLogins(ctx context.Context, list blog.List) (int, error)
	// Relationships takes one query, unless there are thousands.
	Relationships(ctx context.Context, login blog.Login) (blog.Relationships, error)
}
