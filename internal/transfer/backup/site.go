package backup

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/store"
)

// Site is what is backed up, or restored to.
type Site struct {
	Store store.Store
	// Posts reads and writes files in whichever media store they belong.
	Posts interface {
		File(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error)
		Restore(ctx context.Context, post *blog.Post, files []blog.File, isNew bool) error
	}
	Notices changes.Bus
	// Repair fills in what is derived from the data, which a backup does not hold.
	Repair func(ctx context.Context) error
}

// files returns all of a post's files, in the order of its AllFileIDs.
func (s Site) files(ctx context.Context, post *blog.Post) (files []blog.File, err error) {
	for _, id := range post.AllFileIDs() {
		data, err := s.Posts.File(ctx, post, id)
		if err != nil {
			return nil, err
		}
		files = append(files, blog.File{FileID: id, Data: data})
	}
	return files, nil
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
