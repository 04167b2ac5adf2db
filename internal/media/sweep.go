package media

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Grace is how long an object may wait for its post.
const Grace = 24 * time.Hour

// Sweep says what to free.
type Sweep struct {
	// Before spares objects written since.
	Before time.Time
	DryRun bool
	// OnlyDeleted spares the objects of posts that the database has never heard of. An old copy of it has not heard of the newer ones.
	OnlyDeleted bool
}

// Swept is what was freed in one store, or would have been.
type Swept struct {
	Store          string
	Objects, Bytes int64
}

// FreeDeleted is a Sweep that is safe to run unattended.
func (s *Stores) FreeDeleted(ctx context.Context) error {
	_, err := s.Sweep(ctx, Sweep{Before: time.Now().Add(-Grace), OnlyDeleted: true})
	return err
}

// Sweep frees this site's objects that no post owns, in the configured stores
// and in those that posts name. One store's failure does not spare the others.
func (s *Stores) Sweep(ctx context.Context, sweep Sweep) ([]Swept, error) {
	stores, err := s.inUse(ctx)
	if err != nil {
		return nil, err
	}
	var results []Swept
	var failures []error
	for _, store := range stores {
		swept, err := s.sweepStore(ctx, store, sweep)
		results, failures = append(results, swept), append(failures, err)
	}
	return results, errors.Join(failures...)
}

func (s *Stores) inUse(ctx context.Context) (stores []*store, err error) {
	add := func(used *store) {
		if !used.isDatabase() && !slices.Contains(stores, used) {
			stores = append(stores, used)
		}
	}
	for _, target := range s.targets {
		add(target.store)
	}
	add(s.own)
	for user, err := range blog.WalkUsers(ctx, "", s.config.Database.Users) {
		if err != nil {
			return nil, err
		}
		for post, err := range blog.WalkPosts(ctx, user.Login, s.config.Database.Posts) {
			if err != nil {
				return nil, err
			}
			// A deleted post has no files, and its store may have been retired.
			for _, file := range post.FileIDs() {
				store, err := s.storeOf(&post, file)
				if err != nil {
					return nil, err
				}
				add(store)
			}
		}
	}
	return stores, nil
}

func (s *Stores) sweepStore(ctx context.Context, in *store, sweep Sweep) (Swept, error) {
	swept := Swept{Store: in.String()}
	var batch []string
	flush := func() error {
		slices.Sort(batch)
		owners := owners{database: s.config.Database}
		for _, key := range batch {
			if err := s.sweepObject(ctx, in, key, sweep, &owners, &swept); err != nil {
				return err
			}
		}
		batch = nil
		return nil
	}
	for key, err := range in.keys(ctx) {
		if err != nil {
			return swept, err
		}
		if batch = append(batch, key); len(batch) < sweptAtOnce {
			continue
		}
		if err := flush(); err != nil {
			return swept, err
		}
	}
	err := flush()
	return swept, err
}

// sweptAtOnce keys are sorted together, so that each author's posts are read once for them all.
const sweptAtOnce = 100_000

func (s *Stores) sweepObject(ctx context.Context, in *store, key string, sweep Sweep, owners *owners, swept *Swept) error {
	unowned, err := s.isUnowned(ctx, in, key, sweep, owners)
	if err != nil {
		return err
	}
	if !unowned {
		return nil
	}
	// Its age is read last, since an import or a restore may be writing it again.
	object, err := in.stat(ctx, key)
	if isMissing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if !object.Modified.Before(sweep.Before) {
		return nil
	}
	if !sweep.DryRun {
		if err := in.remove(ctx, key); err != nil {
			return err
		}
	}
	swept.Objects, swept.Bytes = swept.Objects+1, swept.Bytes+object.Size
	return nil
}

// isUnowned is false for a name that img2web would not have given.
func (s *Stores) isUnowned(ctx context.Context, in *store, key string, sweep Sweep, owners *owners) (bool, error) {
	name, ok := parseKey(key)
	if !ok {
		return scratchKey.MatchString(key), nil
	}
	post, file, found, err := owners.find(ctx, name)
	if err != nil {
		return false, err
	}
	switch has := file.Position < len(post.Images) && keyOf(&post, file) == key; {
	case !found && sweep.OnlyDeleted:
		author, err := s.config.Database.User(ctx, name.author)
		return author.Standing == blog.Deleted, err
	case has && post.MediaOf(file) == in.String():
		return false, nil
	case !has || post.MediaOf(file) == "" || post.MediaOf(file) == blog.InDatabase:
		return true, nil
	}
	home, err := s.storeOf(&post, file)
	if err != nil {
		return false, err
	}
	return isSpareCopy(ctx, in, home, key), nil
}

// isSpareCopy wants proof that home holds another object under the key. Two
// URLs can name one store, and a folder that was moved holds the only copy.
func isSpareCopy(ctx context.Context, in, home *store, key string) bool {
	here, hereErr := in.stat(ctx, key)
	there, thereErr := home.stat(ctx, key)
	// Two routes to one object may round its time differently.
	return hereErr == nil && thereErr == nil && here.Modified.Sub(there.Modified).Abs() > 2*time.Second
}
