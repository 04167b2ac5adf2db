package load

import (
	"context"
	"errors"
	"io"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/transfer/importer/table"
)

// Follows adds the subscriptions of a file with the columns follower and followee.
func (c Config) Follows(ctx context.Context, file io.ReadSeeker) (Summary, error) {
	r, err := c.open(ctx, file, []string{"follower"})
	if err != nil {
		return Summary{}, err
	}
	follows := followLoader{run: r, loader: c.Relations.Loader(), follower: r.table.Column("follower"), followee: r.table.Column("followee")}
	if follows.followee < 0 {
		return Summary{}, errors.New("its header has no column followee")
	}
	// What was loaded before a failure is counted too.
	if err := errors.Join(r.each(ctx, follows.add), follows.loader.Finish(ctx)); err != nil {
		return r.summary, err
	}
	return r.summary, r.finish(ctx)
}

type followLoader struct {
	*run
	loader             *relation.Loader
	follower, followee int
}

func (f followLoader) add(ctx context.Context, rows []table.Row, isResumed bool) ([]error, error) {
	refusals := make([]error, len(rows))
	var edges []blog.Edge
	var positions []int
	for i, row := range rows {
		var edge blog.Edge
		if edge, refusals[i] = f.edgeOf(row); refusals[i] == nil {
			edges, positions = append(edges, edge), append(positions, i)
		}
	}
	verdicts, err := f.loader.Add(ctx, edges, isResumed)
	for i, verdict := range verdicts {
		refusals[positions[i]] = verdict
	}
	return refusals, err
}

func (f followLoader) edgeOf(row table.Row) (edge blog.Edge, err error) {
	if err := f.checkCells(row); err != nil {
		return edge, err
	}
	edge.Relation = blog.Subscription
	if edge.From, err = parseLogin(row.Cell(f.follower)); err != nil {
		return edge, err
	}
	edge.To, err = parseLogin(row.Cell(f.followee))
	return edge, err
}
