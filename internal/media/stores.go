// Package media keeps posts' bytes in folders and buckets. It writes to a
// primary store or its fallback, and reads from whichever store a post names.
package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// callsAtOnce bounds the connections or open files that one post takes.
const callsAtOnce = 8

// Database is the part of store.Store that says whose an object is.
type Database interface {
	Site(ctx context.Context) (blog.Site, error)
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
}

// Config is what Stores need. With only a Database, new bytes stay in it.
type Config struct {
	Database Database
	Primary  Location
	// Fallback is nil if there is none.
	Fallback *Location
	// Timeout bounds a call that moves few bytes. It is 10 s unless set.
	Timeout time.Duration
	Log     *slog.Logger
}

// Stores implements post.Media.
type Stores struct {
	config Config
	// targets are the primary, then any fallback.
	targets []*target

	mu    sync.Mutex
	known map[string]*store
}

// New returns Stores, and opens none of them yet.
func New(config Config) *Stores {
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &Stores{config: config, known: map[string]*store{}}
	s.addTarget(config.Primary)
	if config.Fallback != nil && *config.Fallback != config.Primary {
		s.addTarget(*config.Fallback)
	}
	return s
}

func (s *Stores) addTarget(location Location) {
	added := s.addStore(location.String(), location)
	added.create = true
	s.targets = append(s.targets, &target{store: added, log: s.config.Log})
}

func (s *Stores) addStore(media string, location Location) *store {
	s.known[media] = &store{Location: location, database: s.config.Database, timeout: s.config.Timeout}
	return s.known[media]
}

// storeOf returns the store that a post names, configured or not.
func (s *Stores) storeOf(post *blog.Post) (*store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if store, found := s.known[post.Media]; found {
		return store, nil
	}
	location, err := ParseLocation(post.Media)
	if err != nil {
		return nil, fmt.Errorf("post %s names the store %q: %w", post.ID, post.Media, err)
	}
	return s.addStore(post.Media, location), nil
}

// Put implements post.Media. What a failed attempt leaves is for Sweep: it
// cannot be told from the files of an earlier attempt that succeeded.
func (s *Stores) Put(ctx context.Context, post *blog.Post, files []blog.File) (string, error) {
	var failures []error
	for _, target := range s.byPreference() {
		err := target.put(ctx, post, files)
		// A store that took all its time is not tried again.
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			err = target.put(ctx, post, files)
		}
		if err == nil {
			return target.String(), nil
		}
		if ctx.Err() != nil {
			return "", outage(err)
		}
		target.record(ctx, 0, err)
		failures = append(failures, err)
	}
	return "", outage(errors.Join(failures...))
}

func (t *target) put(ctx context.Context, post *blog.Post, files []blog.File) error {
	if t.isDatabase() {
		return nil
	}
	var writes errgroup.Group
	writes.SetLimit(callsAtOnce)
	for _, file := range files {
		writes.Go(func() error {
			return t.write(ctx, keyOf(post, file.FileID), post.Format(file.FileID).ContentType, file.Data)
		})
	}
	return writes.Wait()
}

// Get implements post.Media.
func (s *Stores) Get(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, bool, error) {
	store, err := s.storeOf(post)
	if err != nil {
		return nil, false, outage(err)
	}
	data, err := store.read(ctx, keyOf(post, file), post.Format(file).Bytes)
	if isMissing(err) {
		return nil, false, nil
	}
	return data, err == nil, outage(err)
}

// Delete implements post.Media.
func (s *Stores) Delete(ctx context.Context, post *blog.Post) error {
	store, err := s.storeOf(post)
	if err != nil {
		return outage(err)
	}
	files := post.FileIDs()
	if post.Deleted {
		// Remains do not say how many images there were.
		files = (&blog.Post{Images: make([]blog.Image, blog.MaxImages)}).FileIDs()
	}
	var removals errgroup.Group
	removals.SetLimit(callsAtOnce)
	for _, file := range files {
		removals.Go(func() error { return store.remove(ctx, keyOf(post, file)) })
	}
	return outage(removals.Wait())
}

func outage(err error) error { return blog.Outage("the image store", err) }
