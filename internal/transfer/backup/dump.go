package backup

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// dump is one backup being written.
type dump struct {
	Site
	out *writer
	// logins are the existing users that have been written. Nothing else may be
	// named, which keeps the file whole while people sign up and leave.
	logins  blog.Logins
	damages []blog.Damage
}

// Saved says what a backup holds.
type Saved struct {
	Tally
	TakenAt time.Time
	// Damages are the files that it lacks.
	Damages []blog.Damage
}

// Write backs the site up to a stream. The site may be in use. A file that cannot be read does not stop it.
func Write(ctx context.Context, site Site, out io.Writer) (Saved, error) {
	identity, err := site.Store.Site(ctx)
	if err != nil {
		return Saved{}, err
	}
	d := &dump{Site: site, out: newWriter(out, markOf(identity.Secret))}
	header := &siteRecord{ID: identity.ID, TakenAt: time.Now().UTC().Truncate(time.Second)}
	if err := d.write(header); err != nil {
		return Saved{}, err
	}
	for _, section := range sections {
		if err := section.dump(ctx, d); err != nil {
			return Saved{}, err
		}
	}
	if err := d.write(header); err != nil {
		return Saved{}, err
	}
	return Saved{Tally: d.out.tally, TakenAt: header.TakenAt, Damages: d.damages}, d.out.finish()
}

// write leaves out a record that names a user whom the backup lacks.
func (d *dump) write(r record) error {
	if slices.ContainsFunc(r.users(), func(login blog.Login) bool { return !d.logins.Has(login) }) {
		return nil
	}
	return d.out.write(r)
}

// writeAll writes a record for each thing that a walk yields.
func writeAll[T any](d *dump, walk iter.Seq2[T, error], recordOf func(T) record) error {
	for item, err := range walk {
		if err == nil {
			err = d.write(recordOf(item))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachUser calls visit for every user of the backup, several at a time.
func (d *dump) eachUser(ctx context.Context, visit func(context.Context, blog.Login) error) error {
	return inParallel(ctx, func(ctx context.Context, jobs *errgroup.Group) error {
		for _, login := range d.logins {
			if ctx.Err() == nil {
				jobs.Go(func() error { return visit(ctx, login) })
			}
		}
		return ctx.Err()
	})
}

// eachPost is eachUser for their posts, deleted ones included.
func (d *dump) eachPost(ctx context.Context, visit func(context.Context, *blog.Post) error) error {
	return inParallel(ctx, func(ctx context.Context, jobs *errgroup.Group) error {
		for _, login := range d.logins {
			for post, err := range blog.WalkPosts(ctx, login, d.Store.Posts) {
				if err = errors.Join(err, ctx.Err()); err != nil {
					return err
				}
				jobs.Go(func() error { return visit(ctx, &post) })
			}
		}
		return nil
	})
}
