package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// errNoUsers keeps a mistyped flag from putting an empty backup in place of a good one.
var errNoUsers = errors.New("the site has no users, so there is nothing to back up; check --data or --cassandra")

// dump is one backup being written.
type dump struct {
	Site
	out *writer
	// logins are the existing users that have been written, sorted. Nothing else
	// may be named, which keeps the file whole while people sign up and leave.
	logins []blog.Login
}

func (s Site) dumpTo(ctx context.Context, out io.Writer) (Tally, error) {
	d := &dump{Site: s, out: newWriter(out)}
	if err := d.writeUsers(ctx); err != nil {
		return Tally{}, err
	}
	err := inParallel(ctx, func(ctx context.Context, jobs *errgroup.Group) error {
		for _, login := range d.logins {
			jobs.Go(func() error { return d.writeSubscriptions(ctx, login) })
			for post, err := range blog.WalkPosts(ctx, login, s.Store.Posts) {
				if err = errors.Join(err, ctx.Err()); err != nil {
					return err
				}
				jobs.Go(func() error { return d.writePost(ctx, &post) })
			}
		}
		return nil
	})
	if err != nil {
		return Tally{}, err
	}
	return d.out.tally, d.out.finish()
}

func (d *dump) writeUsers(ctx context.Context) error {
	identity, err := d.Store.Site(ctx)
	if err != nil {
		return err
	}
	if err := d.out.write(record{Site: &siteRecord{ID: identity.ID, TakenAt: time.Now().UTC().Truncate(time.Second)}}); err != nil {
		return err
	}
	outcome := errNoUsers
	for user, err := range blog.WalkUsers(ctx, "", d.Store.Users) {
		if err == nil {
			err = d.out.write(record{User: recordOfUser(user)})
		}
		if outcome = err; err != nil {
			break
		}
		if user.Exists() {
			d.logins = append(d.logins, user.Login)
		}
	}
	slices.Sort(d.logins)
	return outcome
}

func (d *dump) writeSubscriptions(ctx context.Context, reader blog.Login) error {
	for author, err := range blog.WalkLogins(ctx, reader, d.Store.Subscriptions) {
		if _, written := slices.BinarySearch(d.logins, author); written && err == nil {
			err = d.out.write(record{Subscription: &subscriptionRecord{Reader: reader, Author: author}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writePost keeps a deleted post's mark, so that an import that is run again does not revive it.
func (d *dump) writePost(ctx context.Context, post *blog.Post) error {
	files, err := d.files(ctx, post)
	if post.Deleted || blog.CodeOf(err) == blog.NotFound {
		return d.out.write(record{Post: &postRecord{Author: post.Author, ID: post.ID, Deleted: true}})
	}
	if err != nil {
		return fmt.Errorf("post %s of %q: %w", post.ID, post.Author, err)
	}
	return d.out.write(record{Post: recordOfPost(post, files)})
}
