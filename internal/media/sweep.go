package media

import (
	"context"
	"errors"
	"slices"
	"time"

	"gocloud.dev/blob"

	"github.com/img2web/img2web/internal/blog"
)

// Grace is how long an object may wait for its post.
const Grace = 24 * time.Hour

// Sweep says what to free.
type Sweep struct {
	// Before spares objects written since.
	Before time.Time
	DryRun bool
}

// Swept is what was freed in one store, or would have been.
type Swept struct {
	Store          string
	Objects, Bytes int64
}

// Sweep frees this site's objects that no post owns, in the configured stores
// and in those that posts name. One store's failure does not spare the others.
func (s *Stores) Sweep(ctx context.Context, sweep Sweep) ([]Swept, error) {
	shelves, err := s.shelvesInUse(ctx)
	if err != nil {
		return nil, err
	}
	var results []Swept
	var failures []error
	for _, shelf := range shelves {
		swept := Swept{Store: shelf.String()}
		failures = append(failures, shelf.walk(ctx, func(object *blob.ListObject) error {
			freed, err := s.sweepObject(ctx, shelf, object, sweep)
			if freed {
				swept.Objects, swept.Bytes = swept.Objects+1, swept.Bytes+object.Size
			}
			return err
		}))
		results = append(results, swept)
	}
	return results, errors.Join(failures...)
}

func (s *Stores) shelvesInUse(ctx context.Context) (shelves []*shelf, err error) {
	add := func(shelf *shelf) {
		if !shelf.isDatabase() && !slices.Contains(shelves, shelf) {
			shelves = append(shelves, shelf)
		}
	}
	for _, target := range s.targets {
		add(target.shelf)
	}
	for user, err := range blog.WalkUsers(ctx, "", s.config.Database.Users) {
		if err != nil {
			return nil, err
		}
		for post, err := range blog.WalkPosts(ctx, user.Login, s.config.Database.Posts) {
			if err != nil {
				return nil, err
			}
			if post.Deleted {
				continue // Its store may have been retired.
			}
			shelf, err := s.shelfOf(&post)
			if err != nil {
				return nil, err
			}
			add(shelf)
		}
	}
	return shelves, nil
}

func (s *Stores) sweepObject(ctx context.Context, shelf *shelf, object *blob.ListObject, sweep Sweep) (freed bool, err error) {
	if !object.ModTime.Before(sweep.Before) {
		return false, nil
	}
	if unowned, err := s.isUnowned(ctx, shelf, object.Key); !unowned || err != nil {
		return false, err
	}
	// An import or a restore may have written it again since it was listed.
	switch modified, err := shelf.modified(ctx, object.Key); {
	case isMissing(err):
		return false, nil
	case err != nil || !modified.Before(sweep.Before):
		return false, err
	case sweep.DryRun:
		return true, nil
	}
	err = shelf.remove(ctx, object.Key)
	return err == nil, err
}

// isUnowned is false for a name that img2web would not have given.
func (s *Stores) isUnowned(ctx context.Context, shelf *shelf, key string) (bool, error) {
	named, file, ok := parseKey(key)
	if !ok {
		return scratchKey.MatchString(key), nil
	}
	post, _, err := s.config.Database.Post(ctx, named.Author, named.ID)
	switch {
	case err != nil || post.Media == shelf.String() && slices.Contains(post.FileIDs(), file):
		return false, err
	case post.Media == blog.InDatabase || !slices.Contains(post.FileIDs(), file):
		return true, nil
	}
	home, err := s.shelfOf(&post)
	if err != nil {
		return false, err
	}
	return isSpareCopy(ctx, shelf, home, key), nil
}

// isSpareCopy wants proof that home holds another object under the key. Two
// URLs can name one store, and a folder that was moved holds the only copy.
func isSpareCopy(ctx context.Context, shelf, home *shelf, key string) bool {
	here, hereErr := shelf.modified(ctx, key)
	there, thereErr := home.modified(ctx, key)
	// Two routes to one object may round its time differently.
	return hereErr == nil && thereErr == nil && here.Sub(there).Abs() > 2*time.Second
}
