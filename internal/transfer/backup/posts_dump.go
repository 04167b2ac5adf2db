package backup

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// readAhead is about how much of a post's files is fetched before its turn comes.
const readAhead = 4 << 20

// postSource is where a record's files come from, in the order of carried.
type postSource struct {
	files   []*post.Reader
	damages []blog.Damage
}

// dumpPosts fetches several posts at a time, but writes them in order. One night's
// backup is then much like the last, and a tool that stores only what differs has little to store.
func dumpPosts(ctx context.Context, d *dump) error {
	steps, ctx := errgroup.WithContext(ctx)
	turns := make(chan chan *postRecord, parallelism)
	steps.Go(func() error {
		defer close(turns)
		for _, login := range d.logins {
			for post, err := range blog.WalkPosts(ctx, login, d.Store.Posts) {
				if err != nil {
					return err
				}
				fetched := make(chan *postRecord, 1)
				select {
				case turns <- fetched:
				case <-ctx.Done():
					return ctx.Err()
				}
				steps.Go(func() error {
					fetched <- d.fetch(ctx, &post)
					return nil
				})
			}
		}
		return nil
	})
	steps.Go(func() error {
		for fetched := range turns {
			r := <-fetched
			if err := d.write(r); err != nil {
				return err
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			d.damages = append(d.damages, r.source.damages...)
		}
		return nil
	})
	return steps.Wait()
}

func (d *dump) fetch(ctx context.Context, stored *blog.Post) *postRecord {
	// A deleted post's mark is kept, so that an import that is run again does not revive it.
	mark := &postRecord{Author: stored.Author, ID: stored.ID, Deleted: true, Undone: stored.Undone, Origin: stored.Origin, source: &postSource{}}
	if stored.Deleted {
		return mark
	}
	r, held := recordOfPost(stored), 0
	r.source = &postSource{}
	for _, file := range r.carried() {
		content := d.Posts.Open(ctx, stored, file.id).Whole()
		r.source.files = append(r.source.files, content)
		if held < readAhead && blog.CodeOf(content.Fill()) == blog.NotFound {
			return mark
		}
		held += file.Bytes
	}
	return r
}

// writeFiles fills the place of a file that cannot be read, since the first line has promised its size.
func (r *postRecord) writeFiles(out io.Writer) error {
	for i, file := range r.carried() {
		content, sum := r.source.files[i], blog.NewSummer()
		copied, err := io.Copy(io.MultiWriter(out, sum), content)
		failure := content.Err()
		if failure == nil && err != nil {
			return err
		}
		if _, err := io.CopyN(out, zeros{}, int64(file.Bytes)-copied); err != nil {
			return err
		}
		if failure == nil && !file.Admits(sum.Checksum()) {
			failure = blog.ErrDamaged
		}
		switch {
		case failure == nil:
			file.Sum = sum.Checksum()
		case blog.CodeOf(failure) == blog.NotFound:
			r.Vanished = true
		default:
			file.Lost = true
			r.source.damages = append(r.source.damages, blog.Damage{Post: r.ref(), FileID: file.id, Cause: failure})
		}
	}
	return nil
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
