package discovery

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// batchTime is how long the pointer to a new post waits for others.
	batchTime = time.Second
	// storedWithin is how long after it was heard of a pointer is taken to be stored.
	storedWithin = batchTime * 3 / 2
	// After so many failures in a row, pointers are left to the next repair.
	mostFailures = 60
)

// pending has the new public posts whose pointers this instance has yet to store. Every instance that
// hears of a post shows it from here and stores its pointer, so that none is lost with its author's instance.
type pending struct {
	// storing is held while a batch is written.
	storing  sync.Mutex
	failures int

	mu    sync.Mutex
	posts []blog.PostRef
	// timer is set while a batch is due.
	timer *time.Timer
	// missedAt is when this instance may last have missed a notice.
	missedAt time.Time
}

func (p *pending) all() []blog.PostRef {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.posts
}

// awaitUnheard waits until the others have stored the pointers that this instance may not have heard of.
func (p *pending) awaitUnheard() {
	p.mu.Lock()
	missedAt := p.missedAt
	p.mu.Unlock()
	if !missedAt.IsZero() {
		time.Sleep(time.Until(missedAt.Add(storedWithin)))
	}
}

func (s *Service) notice(change blog.Change) {
	p := &s.pending
	switch {
	case change.Kind == blog.PostAdded && change.Visibility == blog.Public && !change.Login.IsRemote():
		p.mu.Lock()
		defer p.mu.Unlock()
		p.posts = append(p.posts, blog.PostRef{Author: change.Login, ID: change.Post})
		s.schedule()
	case change.Kind == blog.AnythingChanged && s.config.IsShared:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.missedAt = time.Now()
		// A request that is under way has not waited, and may cache too few.
		time.AfterFunc(storedWithin, s.newest.Clear)
	}
}

// schedule is called with the lock held.
func (s *Service) schedule() {
	if p := &s.pending; p.timer == nil && len(p.posts) > 0 {
		p.timer = time.AfterFunc(batchTime, s.Flush)
	}
}

// Flush stores the pending pointers now.
func (s *Service) Flush() {
	p := &s.pending
	p.storing.Lock()
	defer p.storing.Unlock()
	batch := p.all()
	if err := s.store(batch); err == nil {
		p.failures = 0
	} else if p.failures++; p.failures < mostFailures {
		batch = nil
	} else {
		s.config.Log.Warn("some posts are missing from Everyone until the next repair", "error", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.posts, p.timer = slices.Clone(p.posts[len(batch):]), nil
	s.schedule()
}

func (s *Service) store(batch []blog.PostRef) error {
	if len(batch) == 0 {
		return nil
	}
	defer s.newest.Clear()
	ctx := cache.Allow(work.InBackground(context.Background()), s.config.Notices)
	logins := make([]blog.Login, len(batch))
	for i, ref := range batch {
		logins[i] = ref.Author
	}
	authors, err := s.config.Accounts.FindAll(ctx, logins)
	if err != nil {
		return err
	}
	var listed []blog.PostRef
	for i, ref := range batch {
		if visibility.IsListed(authors[i]) {
			listed = append(listed, ref)
		}
	}
	return s.config.Store.AddListed(ctx, listed)
}
