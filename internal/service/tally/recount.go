package tally

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Store is the part of store.Store that tallies use.
type Store interface {
	Count(ctx context.Context, key blog.CountKey, counts func(blog.Login) bool, most int) (count int, finished bool, err error)
	PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error
	Counts(ctx context.Context, subject blog.PostRef) (map[blog.Counted]int, error)
}

const (
	// A number of up to exactUpTo rows is recounted before its change is acknowledged.
	exactUpTo = 500
	anyRows   = math.MaxInt32
	// A larger one is recounted in the background, and then rests for restFactor times what that took.
	restFactor = 9
	leastRest  = 250 * time.Millisecond
	// The count that began last wins, by clocks that differ. So each is made once more, settleAfter its last change.
	settleAfter = 5 * time.Second

	backgroundRecounts = 2
	closeTimeout       = 5 * time.Second
)

// pending is a number that has changed lately.
type pending struct {
	// counting is held for each recount, so that those who wait for one share the next.
	counting sync.Mutex

	// The rest is guarded by the Service's lock. Changes are numbered, and counted is the last that a count includes.
	changes, counted int
	changedAt        time.Time
	large            bool
	restsUntil       time.Time
	timer            *time.Timer
}

// Changed brings a number up to date after a write, whatever its outcome. A
// failure is only logged: the write stands, and the number is counted again.
func (s *Service) Changed(ctx context.Context, key blog.CountKey) {
	s.mu.Lock()
	p := s.pending[key]
	if p == nil {
		p = &pending{}
		p.timer = time.AfterFunc(settleAfter, func() { s.wake(key, p) })
		s.pending[key] = p
	}
	p.changes++
	p.changedAt = time.Now()
	change, large := p.changes, p.large
	s.mu.Unlock()

	if !large {
		s.catchUp(context.WithoutCancel(ctx), key, p, exactUpTo, func() bool { return p.counted < change && !p.large })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p.schedule()
}

func (p *pending) schedule() {
	next := p.changedAt.Add(settleAfter)
	if p.counted < p.changes || p.restsUntil.After(next) {
		next = p.restsUntil
	}
	p.timer.Reset(time.Until(next))
}

// catchUp recounts if that is still needed when its turn comes, and reports whether it stored a count.
func (s *Service) catchUp(ctx context.Context, key blog.CountKey, p *pending, most int, needed func() bool) bool {
	p.counting.Lock()
	defer p.counting.Unlock()
	s.mu.Lock()
	through, isNeeded := p.changes, needed()
	s.mu.Unlock()
	if !isNeeded {
		return false
	}
	began := time.Now()
	finished, err := s.recount(ctx, key, most, "")

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		p.restsUntil = time.Now().Add(settleAfter)
		if ctx.Err() == nil {
			s.config.Log.WarnContext(ctx, "a number is out of date until it can be counted", "of", key.Of, "error", err)
		}
	case finished:
		p.counted, p.restsUntil = through, time.Now().Add(max(leastRest, restFactor*time.Since(began)))
	default:
		p.large = true
	}
	return err == nil && finished
}

// wake recounts in the background, and forgets a number that has settled.
func (s *Service) wake(key blog.CountKey, p *pending) {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-s.background.Done():
		return
	}
	var isLast bool
	stored := s.catchUp(s.background, key, p, anyRows, func() bool {
		isLast = time.Since(p.changedAt) >= settleAfter
		return s.background.Err() == nil && !time.Now().Before(p.restsUntil) && (isLast || p.counted < p.changes)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.pending[key] != p:
	case stored && isLast && p.counted == p.changes:
		delete(s.pending, key)
	default:
		p.schedule()
	}
}

// recount stores a fresh count of up to most rows. One that may take long is stored only if
// it differs, which keeps settling and repairs from emptying caches.
func (s *Service) recount(ctx context.Context, key blog.CountKey, most int, without blog.Login) (finished bool, err error) {
	began := time.Now()
	counts, err := s.config.Visibility.Counted(ctx, key)
	if err != nil {
		return false, err
	}
	count, finished, err := s.config.Store.Count(ctx, key, func(login blog.Login) bool { return login != without && counts(login) }, most)
	if err != nil {
		return false, err
	}
	if !finished {
		return false, nil
	}
	if most == anyRows {
		stored, err := s.config.Store.Counts(ctx, key.Subject)
		if err != nil {
			return true, err
		}
		if stored[key.Of] == count {
			return true, nil
		}
	}
	return true, changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.PutCount(ctx, key, count, began) },
		blog.Change{Kind: blog.TallyChanged, Login: key.Subject.Author, Post: key.Subject.ID})
}

// Recount makes numbers right, however long that takes.
func (s *Service) Recount(ctx context.Context, keys ...blog.CountKey) error {
	return s.RecountWithout(ctx, "", keys...)
}

// RecountWithout is Recount as if one user's rows were gone already.
func (s *Service) RecountWithout(ctx context.Context, without blog.Login, keys ...blog.CountKey) error {
	recounts, ctx := errgroup.WithContext(ctx)
	recounts.SetLimit(parallelism)
	for _, key := range keys {
		recounts.Go(func() error {
			_, err := s.recount(ctx, key, anyRows, without)
			return err
		})
	}
	return recounts.Wait()
}

// Settle makes at once the recounts that are still owed, and drops those that only allow for other clocks.
func (s *Service) Settle() error {
	var owed []blog.CountKey
	s.mu.Lock()
	for key, p := range s.pending {
		if p.timer.Stop(); p.counted < p.changes {
			owed = append(owed, key)
		}
	}
	clear(s.pending)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return s.Recount(ctx, owed...)
}

// Close settles, and ends the background work.
func (s *Service) Close() error {
	s.stop()
	for range backgroundRecounts {
		s.turns <- struct{}{}
	}
	for range backgroundRecounts {
		<-s.turns
	}
	return s.Settle()
}
