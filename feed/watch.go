package feed

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

// watchBacklog is how far behind a watch may fall before it is ended.
const watchBacklog = 64

// Watch follows one reader's feed from now on.
type Watch struct {
	service *Service
	reader  blog.Login
	changes chan *blog.Change

	// These are guarded by the watchers' lock. While stale counts subscription
	// changes that followees does not reflect, every new post is passed on.
	followees authorList
	stale     int
}

// Watch starts a Watch, which must be closed.
func (s *Service) Watch(ctx context.Context, reader blog.Login) (*Watch, error) {
	w := &Watch{service: s, reader: reader, changes: make(chan *blog.Change, watchBacklog), stale: 1}
	s.watchers.add(w)
	if err := w.refresh(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Changes has what may concern the reader: pass each to IsNewPost. It is
// closed if they are not read fast enough.
func (w *Watch) Changes() <-chan *blog.Change { return w.changes }

// IsNewPost reports whether a change is a new post in the reader's feed.
func (w *Watch) IsNewPost(ctx context.Context, change *blog.Change) (bool, error) {
	switch change.Kind {
	case blog.PostAdded:
		return w.shows(*change), nil
	case blog.SubscriptionsChanged, blog.RelationshipsChanged, blog.AnythingChanged:
		return false, w.refresh(ctx)
	default:
		return false, nil
	}
}

func (w *Watch) shows(added blog.Change) bool {
	if added.IsRepost {
		return false
	}
	if added.Login == w.reader {
		return w.followees.hasReader
	}
	return w.followees.has(added.Login) && visibility.ForFollowers.Has(added.Visibility)
}

// refresh bypasses the cache, which is only as new as the start of the request.
func (w *Watch) refresh(ctx context.Context) error {
	w.service.refreshing <- struct{}{}
	defer func() { <-w.service.refreshing }()
	followees, err := w.service.followeesOf(cache.Bypass(ctx), w.reader)
	w.service.watchers.mu.Lock()
	defer w.service.watchers.mu.Unlock()
	w.followees = followees
	w.stale--
	return err
}

// Close ends the watch.
func (w *Watch) Close() {
	w.service.watchers.mu.Lock()
	defer w.service.watchers.mu.Unlock()
	w.service.watchers.remove(w)
}

type watchers struct {
	mu  sync.Mutex
	all map[*Watch]struct{}
}

func (ws *watchers) add(w *Watch) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.all == nil {
		ws.all = map[*Watch]struct{}{}
	}
	ws.all[w] = struct{}{}
}

func (ws *watchers) remove(w *Watch) {
	if _, open := ws.all[w]; open {
		delete(ws.all, w)
		close(w.changes)
	}
}

// notice costs one binary search for each open watch, and wakes only those concerned.
func (ws *watchers) notice(change blog.Change) {
	if change.Kind == blog.PostChanged || change.Kind == blog.TallyChanged || change.Kind == blog.LikesChanged {
		return
	}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.all {
		if !w.concerns(change) {
			continue
		}
		if change.Kind == blog.SubscriptionsChanged || change.Kind == blog.RelationshipsChanged || change.Kind == blog.AnythingChanged {
			w.stale++
		}
		select {
		case w.changes <- &change:
		default:
			ws.remove(w)
		}
	}
}

func (w *Watch) concerns(change blog.Change) bool {
	if change.Kind == blog.PostAdded {
		return w.shows(change) || w.stale > 0
	}
	return change.Login == w.reader || change.Kind == blog.AnythingChanged
}
