package media

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	probeInterval = 5 * time.Second
	// A failed store is passed over for this long, unless a probe finds it well sooner.
	failureMemory = 30 * time.Second
	// The primary is too slow if its probe takes slowFactor times the
	// fallback's, and longer than noiseFloor, which a healthy bucket stays under.
	slowFactor = 1.5
	noiseFloor = 250 * time.Millisecond
)

// target is a store that takes new posts.
type target struct {
	*store
	log *slog.Logger

	healthMu sync.Mutex
	health   health
}

// health is how a store last did. The zero value is well.
type health struct {
	latency  time.Duration
	failedAt time.Time
}

func (h health) isFailing(now time.Time) bool { return now.Sub(h.failedAt) < failureMemory }

func prefersFallback(primary, fallback health, now time.Time) bool {
	isSlow := primary.latency > noiseFloor && float64(primary.latency) > slowFactor*float64(fallback.latency)
	return !fallback.isFailing(now) && (primary.isFailing(now) || isSlow)
}

// byPreference also lists a failing store, as the last resort.
func (s *Stores) byPreference(first *target) []*target {
	switch {
	case s.fallback == nil || s.fallback == first:
		return []*target{first}
	case prefersFallback(first.lastHealth(), s.fallback.lastHealth(), time.Now()):
		return []*target{s.fallback, first}
	}
	return []*target{first, s.fallback}
}

func (t *target) lastHealth() health {
	t.healthMu.Lock()
	defer t.healthMu.Unlock()
	return t.health
}

// record notes an outcome, and logs only a change.
func (t *target) record(ctx context.Context, latency time.Duration, err error) {
	t.healthMu.Lock()
	defer t.healthMu.Unlock()
	now := time.Now()
	wasFailing := t.health.isFailing(now)
	if t.health = (health{latency: latency}); err != nil {
		t.health.failedAt = now
	}
	switch {
	case err != nil && !wasFailing:
		t.log.WarnContext(ctx, "a media store is failing", "store", t.String(), "error", err)
	case err == nil && wasFailing:
		t.log.InfoContext(ctx, "a media store has recovered", "store", t.String())
	}
}

// probe writes an object and reads it back, since a store may allow either without the other. It times the write.
func (s *store) probe(ctx context.Context) (time.Duration, error) {
	start := time.Now()
	if s.isDatabase() {
		_, err := s.database.Site(ctx)
		return time.Since(start), err
	}
	key := probePrefix + rand.Text()
	if err := s.write(ctx, key, "application/octet-stream", len(key), strings.NewReader(key)); err != nil {
		return 0, fmt.Errorf("cannot write to %w", err)
	}
	latency := time.Since(start)
	data, readErr := s.read(ctx, key, blog.Range{Length: int64(len(key))})
	removeErr := s.remove(ctx, key)
	switch {
	case readErr != nil:
		return 0, fmt.Errorf("cannot read back from %w", readErr)
	case string(data) != key:
		return 0, fmt.Errorf("cannot read back from %s: it gives other bytes than were written", s.Location)
	case removeErr != nil:
		return 0, fmt.Errorf("cannot delete from %w", removeErr)
	}
	return latency, nil
}

// Probe tries the stores that take new files. It fails if images, or originals, have none that works.
func (s *Stores) Probe(ctx context.Context) error {
	failures := make([]error, len(s.targets))
	var probes sync.WaitGroup
	for i, target := range s.targets {
		probes.Go(func() {
			var latency time.Duration
			if latency, failures[i] = target.probe(ctx); ctx.Err() == nil {
				target.record(ctx, latency, failures[i])
			}
		})
	}
	probes.Wait()
	failureOf := func(t *target) error { return failures[slices.Index(s.targets, t)] }
	if s.fallback != nil && failureOf(s.fallback) == nil {
		return nil
	}
	if err := failureOf(s.primary); err != nil {
		return fmt.Errorf("--media: %w", errors.Join(failures...))
	}
	if err := failureOf(s.originals); err != nil {
		return fmt.Errorf("--originals: %w", err)
	}
	return nil
}

// Watch probes in the background until stop is called, if there is a choice of stores to make.
func (s *Stores) Watch(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	if s.fallback != nil {
		watcher.Go(func() {
			for ticks := time.Tick(probeInterval); ; {
				select {
				case <-ticks:
					_ = s.Probe(ctx) // It has logged what changed.
				case <-ctx.Done():
					return
				}
			}
		})
	}
	return func() {
		cancel()
		watcher.Wait()
	}
}
