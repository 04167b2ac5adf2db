// Package media keeps posts' files. It writes to the database, a folder or a
// bucket, or to a fallback, and reads from whichever store an image names.
package media

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	contract "github.com/img2web/img2web/internal/store"
)

// Database is the part of store.Store that holds files, and says whose they are.
type Database interface {
	Site(ctx context.Context) (blog.Site, error)
	User(ctx context.Context, login blog.Login) (blog.User, error)
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error)
	File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error)
	OwnStore() contract.OwnStore
}

// Config is what Stores need. With only a Database, new files stay with it.
type Config struct {
	Database Database
	Primary  Location
	// Fallback is nil if there is none.
	Fallback *Location
	// Originals is where they go, if not to Primary.
	Originals *Location
	// Timeout bounds a call that moves few bytes. It is 10 s unless set.
	Timeout time.Duration
	Log     *slog.Logger
}

// Stores implements post.Media.
type Stores struct {
	config Config
	// targets lists the next three, of which some may be the same, and the fallback nil.
	targets                      []*target
	primary, originals, fallback *target
	own                          *store
	// partitions is nil if the database has none to keep small.
	partitions *partitions

	mu    sync.Mutex
	known map[string]*store
}

// New returns Stores, and opens none of them yet.
func New(config Config) *Stores {
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &Stores{config: config, known: map[string]*store{}}
	s.own = s.addConfigured(ownStore)
	s.primary = s.targetAt(config.Primary)
	s.originals = s.targetAt(*cmp.Or(config.Originals, &config.Primary))
	if config.Fallback != nil {
		s.fallback = s.targetAt(*config.Fallback)
	}
	if config.Database.OwnStore().Chunks != nil {
		s.partitions = newPartitions(config.Database)
	}
	return s
}

func (s *Stores) targetAt(location Location) *target {
	for _, known := range s.targets {
		if known.Location == location {
			return known
		}
	}
	added := &target{store: s.addConfigured(location), log: s.config.Log}
	s.targets = append(s.targets, added)
	return added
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

// Read implements post.Media.
func (s *Stores) Read(ctx context.Context, post *blog.Post, file blog.FileID, part blog.Range) ([]byte, error) {
	if post.MediaOf(file) == blog.InDatabase {
		return s.config.Database.File(ctx, post.Ref(), file, part)
	}
	store, err := s.storeOf(post, file)
	if err != nil {
		return nil, outage(err)
	}
	data, err := store.read(ctx, keyOf(post, file), part)
	if isMissing(err) {
		return nil, nil
	}
	return data, outage(err)
}

// Delete implements post.Media. Originals go first: they are the most private, and another store may be down.
func (s *Stores) Delete(ctx context.Context, post *blog.Post) error {
	var files []blog.FileID
	for _, rendition := range blog.Renditions {
		for position := range post.Images {
			if post.Images[position].IsClip() || rendition != blog.Video && rendition != blog.Motion {
				files = append(files, blog.FileID{Position: position, Rendition: rendition})
			}
		}
	}
	return outage(inBatches(files, func(file blog.FileID) error {
		if media := post.MediaOf(file); media == "" || media == blog.InDatabase {
			return nil
		}
		store, err := s.storeOf(post, file)
		if err != nil {
			return err
		}
		return store.remove(ctx, keyOf(post, file))
	}))
}

func outage(err error) error { return blog.Outage("the image store", err) }
