// Package media keeps posts' bytes in folders and buckets. It writes to a
// primary store or its fallback, and reads from whichever store a post names.
package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Database is the part of store.Store that says whose an object is.
type Database interface {
	Site(ctx context.Context) (blog.Site, error)
	User(ctx context.Context, login blog.Login) (blog.User, error)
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
	// Originals keeps each upload untouched. It is nil, or a folder or a bucket.
	Originals *Location
	// Timeout bounds a call that moves few bytes. It is 10 s unless set.
	Timeout time.Duration
	Log     *slog.Logger
}

// Stores implements post.Media.
type Stores struct {
	config Config
	// targets are the primary, then any fallback.
	targets []*target
	// originals is nil on a site that keeps none.
	originals *store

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
	if config.Originals != nil {
		s.originals = s.addConfigured(*config.Originals)
	}
	return s
}

func (s *Stores) addTarget(location Location) {
	s.targets = append(s.targets, &target{store: s.addConfigured(location), log: s.config.Log})
}

func (s *Stores) addConfigured(location Location) *store {
	added := s.add(location.String(), location)
	added.create = true
	return added
}

func (s *Stores) add(media string, location Location) *store {
	if s.known[media] == nil {
		s.known[media] = &store{Location: location, database: s.config.Database, timeout: s.config.Timeout}
	}
	return s.known[media]
}

// storeOf returns the store that a post names for a file, configured or not.
func (s *Stores) storeOf(post *blog.Post, file blog.FileID) (*store, error) {
	media := post.MediaOf(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	if store, found := s.known[media]; found {
		return store, nil
	}
	location, err := ParseLocation(media)
	if err != nil {
		return nil, fmt.Errorf("post %s names the store %q: %w", post.ID, media, err)
	}
	return s.add(media, location), nil
}

// Put implements post.Media. What a failed attempt leaves is for Sweep: it
// cannot be told from the files of an earlier attempt that succeeded.
func (s *Stores) Put(ctx context.Context, post *blog.Post, files []blog.File) (string, error) {
	var failures []error
	for _, target := range s.byPreference() {
		err := target.put(ctx, post, files)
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

// Get implements post.Media.
func (s *Stores) Get(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, bool, error) {
	store, err := s.storeOf(post, file)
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
	files := post.AllFileIDs()
	if post.Deleted {
		// Remains do not say how many images there were.
		files = (&blog.Post{Images: make([]blog.Image, blog.MaxImages), Originals: post.Originals}).AllFileIDs()
	}
	// Originals go first: they are the most private, and the other store may be down.
	slices.Reverse(files)
	return outage(inBatches(files, func(file blog.FileID) error {
		store, err := s.storeOf(post, file)
		if err != nil {
			return err
		}
		if store.isDatabase() {
			return nil
		}
		return store.remove(ctx, keyOf(post, file))
	}))
}

func outage(err error) error { return blog.Outage("the image store", err) }
