// Package tally keeps the numbers of likes, comments and followers. A number is
// never added to, only counted afresh, so any write can be repeated or lost.
package tally

import (
	"context"
	"log/slog"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Service needs.
type Config struct {
	Store      Store
	Visibility *visibility.Rule
	Notices    changes.Bus
	Caches     cache.Registry
	// CacheBytes bounds the cached numbers; 0 caches nothing.
	CacheBytes int64
	Log        *slog.Logger
}

// Numbers are those of one post, or of one user. They must not be changed.
type Numbers = map[blog.Counted]int

// Service counts. It knows no viewers: package view decides who is shown a number.
type Service struct {
	config Config
	// They are cached apart from posts, so that a like evicts nothing from a feed.
	numbers *cache.Cache[blog.PostRef, Numbers]

	// background ends when the Service is closed.
	background context.Context
	stop       context.CancelFunc
	// turns bounds the recounts that run in the background.
	turns chan struct{}

	mu      sync.Mutex
	pending map[blog.CountKey]*pending
}

// New returns a Service, which must be closed.
func New(config Config) *Service {
	s := &Service{
		config: config,
		numbers: cache.New(config.Caches, cache.Spec[blog.PostRef, Numbers]{
			Name: "tallies", MaxBytes: config.CacheBytes,
			BytesOf:       func(Numbers) int { return 320 },
			InvalidatedBy: []blog.ChangeKind{blog.TallyChanged}, KeysOf: cache.ByPost,
		}),
		turns:   make(chan struct{}, backgroundRecounts),
		pending: map[blog.CountKey]*pending{},
	}
	s.background, s.stop = context.WithCancel(work.InBackground(context.Background()))
	return s
}

const parallelism = 16

// Of returns the numbers of each subject of a blog.CountKey, with one query for each that is not cached.
func (s *Service) Of(ctx context.Context, subjects []blog.PostRef) ([]Numbers, error) {
	numbers, cached := make([]Numbers, len(subjects)), s.numbers.View(ctx)
	var reads errgroup.Group
	reads.SetLimit(parallelism)
	for i, subject := range subjects {
		var found bool
		if numbers[i], found = cached.Peek(subject); !found {
			reads.Go(func() (err error) {
				numbers[i], err = cached.Get(ctx, subject, func(ctx context.Context) (Numbers, error) { return s.config.Store.Counts(ctx, subject) })
				return err
			})
		}
	}
	return numbers, reads.Wait()
}
