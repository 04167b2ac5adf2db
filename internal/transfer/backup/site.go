package backup

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
)

// Site is what is backed up, or restored to.
type Site struct {
	Store store.Store
	// Posts reads and writes files in whichever media store they belong.
	Posts interface {
		Open(ctx context.Context, post *blog.Post, file blog.FileID) *post.Reader
		Restore(ctx context.Context, post *blog.Post, files []blog.File) error
		Mend(ctx context.Context, stored, copied *blog.Post, files []blog.File) (bool, error)
		Salvage(ctx context.Context, hurt *blog.Post, sound []blog.File) (*post.Prepared, error)
	}
	Notices changes.Bus
	// Repair fills in what is derived from the data, which a backup does not hold.
	Repair func(ctx context.Context) error
}

// parallelism hides a bucket's latency, and bounds the posts held in memory.
const parallelism = 8

// inParallel runs the jobs that produce starts. Its context ends when one fails.
func inParallel(ctx context.Context, produce func(ctx context.Context, jobs *errgroup.Group) error) error {
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(parallelism + 1)
	jobs.Go(func() error { return produce(ctx, jobs) })
	return jobs.Wait()
}
