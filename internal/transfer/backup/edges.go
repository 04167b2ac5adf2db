package backup

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

func edgeSection(relation blog.Relation) section {
	return section{
		blank: func() record { return &edgeRecord{relation: relation} },
		dump: func(ctx context.Context, d *dump) error {
			return d.eachUser(ctx, func(ctx context.Context, reader blog.Login) error {
				return writeAll(d, blog.WalkList(ctx, relation.From(reader), d.Store.Logins), func(author blog.Login) record {
					return &edgeRecord{Reader: reader, Author: author, relation: relation}
				})
			})
		},
	}
}

// edgeRecord says that Reader subscribes to, asks, blocks, mutes or has a bell for Author. Its kind says which.
type edgeRecord struct {
	Reader blog.Login `json:"reader"`
	Author blog.Login `json:"author"`

	relation blog.Relation
}

func (r *edgeRecord) kind() string        { return string(r.relation) }
func (*edgeRecord) check() error          { return nil }
func (r *edgeRecord) users() []blog.Login { return []blog.Login{r.Reader, r.Author} }

// restore lets no subscription past a block, and only asks a private account that may have removed the follower since.
func (r *edgeRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	edge := blog.Edge{From: r.Reader, Relation: r.relation, To: r.Author}
	obstacles := []blog.Edge{edge}
	if r.relation == blog.Subscription || r.relation == blog.Request {
		if to.fateOf(r.Author) == restoredButPrivate && r.Reader != r.Author {
			edge.Relation = blog.Request
		}
		obstacles = []blog.Edge{edge.As(blog.Subscription), edge.As(blog.Request), edge.As(blog.Block), edge.Reversed().As(blog.Block)}
	}
	for _, obstacle := range obstacles {
		there, err := to.Store.HasEdge(ctx, obstacle)
		if err != nil {
			return false, err
		}
		if there {
			return false, nil
		}
	}
	if !to.admits(r) {
		return false, nil
	}
	return true, to.Store.AddEdge(ctx, edge)
}
