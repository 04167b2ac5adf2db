package backup

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// ErrOtherSite refuses to mix two sites unasked.
var ErrOtherSite = errors.New("it holds another site's data")

// Result says what became of a backup's records. The rest were there already, or deleted since.
type Result struct {
	Added Tally
	// Taken are the logins whose accounts here could not be shown to be the backup's, sorted.
	Taken []blog.Login
	// LeftOut is what was not added, because it names one of them.
	LeftOut Tally
}

// kinship is what the site that is restored to has to do with the backup's.
type kinship int

const (
	sameSite kinship = iota
	// A successor was empty when a backup of the site was first restored to it.
	successor
	stranger
)

// restore is one run of Restore.
type restore struct {
	Site
	siteID  string
	kinship kinship

	mu     sync.Mutex
	result Result
	fates  map[blog.Login]fate
}

// Restore adds to a site what it lacks of the backup, and changes nothing that
// is there, so it can be run again. Without merge, the site must be empty, the
// backup's own, or one that began as a restore of it.
func (a *Archive) Restore(ctx context.Context, site Site, merge bool) (Result, error) {
	r := &restore{Site: site, siteID: a.siteID, fates: map[blog.Login]fate{}}
	var err error
	if r.kinship, err = r.claim(ctx); err != nil {
		return Result{}, err
	}
	if r.kinship == stranger && !merge {
		return Result{}, ErrOtherSite
	}
	defer site.Notices.Publish(context.WithoutCancel(ctx), blog.Change{Kind: blog.AnythingChanged})
	err = inParallel(ctx, func(ctx context.Context, jobs *errgroup.Group) error {
		var users sync.WaitGroup
		return a.read(ctx, func(next record) error {
			if next.User != nil {
				users.Add(1)
				jobs.Go(func() error {
					defer users.Done()
					return r.addUser(ctx, next)
				})
				return nil
			}
			// What follows the users depends on what became of them.
			users.Wait()
			jobs.Go(func() error { return r.addBelonging(ctx, next) })
			return nil
		})
	})
	slices.Sort(r.result.Taken)
	return r.result, err
}

// claim marks an empty site as the successor, before anything else is written.
func (r *restore) claim(ctx context.Context) (kinship, error) {
	switch here, err := r.Store.Site(ctx); {
	case err != nil:
		return stranger, err
	case here.ID == r.siteID:
		return sameSite, nil
	case here.RestoredFrom == r.siteID:
		return successor, nil
	}
	if users, err := r.Store.Users(ctx, "", 1); err != nil || len(users) > 0 {
		return stranger, err
	}
	return successor, r.Store.SetRestoredFrom(ctx, r.siteID)
}

func (r *restore) addBelonging(ctx context.Context, next record) error {
	switch {
	case next.Subscription != nil:
		return r.addSubscription(ctx, next)
	case next.Post != nil:
		return r.addPost(ctx, next)
	}
	return nil
}

func (r *restore) addSubscription(ctx context.Context, next record) error {
	reader, author := next.Subscription.Reader, next.Subscription.Author
	if there, err := r.Store.IsSubscribed(ctx, reader, author); there || err != nil || !r.admits(next, reader, author) {
		return err
	}
	return r.added(next, r.Store.Subscribe(ctx, reader, author))
}

// added counts a record unless writing it failed.
func (r *restore) added(next record, err error) error {
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Added.add(next)
	}
	return err
}
