package changes

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// A page waits for a write that it would overtake until that is longestWait old. It looks again after a pause that doubles.
const (
	longestWait = time.Second
	firstPause  = 500 * time.Microsecond
	lastPause   = 16 * time.Millisecond
)

// List is one that pollers follow by its ids, which Append gives out.
type List struct {
	Bus Bus
	Now time.Time
	// Concerns reports whether an announced change may add to the list.
	Concerns func(blog.Change) bool
}

// Read makes a page such that whoever polls from its newest item misses nothing. It calls read, which
// returns that item's id, and calls it again with a Ceiling if the page may have overtaken a write.
//
// If a write takes too long, or announcements cannot be heard, a poll stops short. A first page
// shows all that there is, and Read then returns the earlier place from which to poll.
func (l List) Read(ctx context.Context, query blog.PageQuery, read func(context.Context, blog.PageQuery) (blog.PostID, error)) (resume blog.PostID, _ error) {
	settled := l.Now.Add(-blog.SettlingTime)
	isStart := query.Skip == 0 && query.Before.IsZero()
	horizon := settled
	if isStart && !query.Settled {
		if open := l.board(ctx); open == nil {
			query.Settled = query.IsPoll()
		} else if known := open.horizon(); known.After(horizon) {
			horizon = known
		}
	}
	query = query.AsOf(l.Now)
	newest, err := read(ctx, query)
	if err != nil {
		return resume, err
	}
	if !isStart || newest.IsZero() || newest.Time().Before(horizon) {
		return resume, nil
	}
	ctx, horizon = l.await(ctx, newest.Time())
	query.Ceiling = blog.FirstPostIDAt(horizon)
	if !horizon.After(newest.Time()) && !query.IsPoll() {
		return query.Ceiling, nil
	}
	_, err = read(ctx, query)
	return resume, err
}

// board returns the open announcements as of the request's catching up, or nil if they are not known.
func (l List) board(ctx context.Context) *board {
	if !cache.CatchUp(ctx, l.Bus) {
		return nil
	}
	return l.Bus.announced()
}

// await waits for the list's writes up to a time, and returns a time before which all have
// ended. Reads under the context that it returns show them.
func (l List) await(ctx context.Context, through time.Time) (context.Context, time.Time) {
	began, settled := time.Now(), l.Now.Add(-blog.SettlingTime)
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		renewed := cache.Renew(ctx)
		open := l.board(renewed)
		if open == nil {
			return renewed, settled
		}
		first, found := open.earliest(settled, through, l.Concerns)
		if !found {
			return renewed, through.Add(blog.PostIDTick)
		}
		if time.Since(began)+max(0, l.Now.Sub(first)) > longestWait {
			return renewed, first
		}
		time.Sleep(pause)
	}
}

// Page is Read for a list of posts.
func (l List) Page(ctx context.Context, query blog.PageQuery, read func(context.Context, blog.PageQuery) (blog.Page, error)) (blog.Page, error) {
	var page blog.Page
	resume, err := l.Read(ctx, query, func(ctx context.Context, query blog.PageQuery) (_ blog.PostID, err error) {
		page, err = read(ctx, query)
		return page.Newest(), err
	})
	page.Resume = resume
	return page, err
}
