package backup

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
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

// target says how the site that is restored to stands to the backup's.
type target int

const (
	sameSite target = iota
	// A successor was empty when a backup of the site was first restored to it.
	successor
	otherSite
)

// restore is one run of Restore.
type restore struct {
	Site
	siteID string
	target target
	lost   map[blog.PostRef][]blog.FileID

	mu     sync.Mutex
	result Result
	fates  map[blog.Login]fate
}

// Restore adds to a site what it lacks of the backup, and changes nothing that
// is there, so it can be run again. Without merge, the site must be empty, the
// backup's own, or one that began as a restore of it.
func (a *Archive) Restore(ctx context.Context, site Site, merge bool) (Result, error) {
	r := &restore{Site: site, siteID: a.siteID, lost: a.lost, fates: map[blog.Login]fate{}}
	var err error
	if r.target, err = r.claim(ctx); err != nil {
		return Result{}, err
	}
	if r.target == otherSite && !merge {
		return Result{}, ErrOtherSite
	}
	err = changes.Write(ctx, site.Notices, func(context.Context) error { return r.addAll(ctx, a) }, blog.Change{Kind: blog.AnythingChanged})
	slices.Sort(r.result.Taken)
	if err == nil {
		err = site.Repair(ctx)
	}
	return r.result, err
}

func (r *restore) addAll(ctx context.Context, from *Archive) error {
	return inParallel(ctx, func(ctx context.Context, jobs *errgroup.Group) error {
		var section sync.WaitGroup
		var kind string
		return from.reader.walk(ctx, func(next record) error {
			if next.kind() != kind {
				section.Wait() // A section may depend on what became of those before it.
				kind = next.kind()
			}
			section.Add(1)
			jobs.Go(func() error {
				defer section.Done()
				return r.add(ctx, next)
			})
			return nil
		}, func(string) {})
	})
}

func (r *restore) add(ctx context.Context, next record) error {
	added, err := next.restore(ctx, r)
	if err != nil {
		return err
	}
	if added {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Added.add(next)
	}
	return nil
}

// claim marks an empty site as the successor, before anything else is written.
func (r *restore) claim(ctx context.Context) (target, error) {
	switch here, err := r.Store.Site(ctx); {
	case err != nil:
		return otherSite, err
	case here.ID == r.siteID:
		return sameSite, nil
	case here.RestoredFrom == r.siteID:
		return successor, nil
	}
	users, err := r.Store.Users(ctx, "", 1)
	if err != nil {
		return otherSite, err
	}
	if len(users) > 0 {
		return otherSite, nil
	}
	return successor, r.Store.SetRestoredFrom(ctx, r.siteID)
}
