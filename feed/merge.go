package feed

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// parallelism is how many queries one page has in flight.
	parallelism = 32
	// Most followees have nothing on the page, so each is asked for few rows at
	// first. Only those who reach the page are asked again.
	firstRows, laterRows = 2, 16
	maxRows              = 5000
)

// stream is what a merge knows of one author's posts that it has not yet taken.
type stream struct {
	run
	runKey
	// droppedRows counts the rows of recent reads that were mostly deleted or hidden, to stride over more of them.
	droppedRows int32
	started     bool
	// checked means that the author has passed the merge's test.
	checked bool
}

type pick struct {
	post *blog.Post
	from *stream
}

// idleAuthor is an author whose stream is not open, and who has no post later than newest.
type idleAuthor struct {
	newest second
	number uint32
}

// merge takes posts from many streams, in the order of reading.
type merge struct {
	service     *Service
	cached      cache.View[runKey, *run]
	authorIndex *authorIndex
	// from is the last post taken, or else the cursor, which is zero to start at the newest.
	from      blog.PostID
	ascending bool
	// isJump keeps the cached runs from growing toward a cursor that they would seldom reach.
	isJump  bool
	plan    plan
	streams []stream
	idle    []idleAuthor
	picks   []pick
	queries int
	// leave is set once the merge has been admitted to query the store.
	leave func()
}

// merges recycles the streams, which would be most of a cached page's garbage.
var merges = sync.Pool{New: func() any { return new(merge) }}

// start opens the stream of each author who has no hint, or whose posts may lie on both sides of the cursor.
func (m *merge) start() {
	authors := m.plan.authors
	if m.plan.reader != "" {
		m.openRun(runKey{m.plan.reader, visibility.ForAuthor})
	}
	m.authorIndex = authors.authorIndex
	// An authorIndex that has been dropped hears of no changes.
	if !m.cached.InUse() || m.authorIndex != m.service.authorIndex.Load() {
		for _, number := range authors.numbers {
			m.open(m.authorIndex.logins[number])
		}
		return
	}
	now, cursor := secondOf(time.Now()), secondOf(m.from.Time())
	for _, number := range authors.numbers {
		switch old := hint(m.authorIndex.hints[number].Load()); {
		case old.expires() <= now:
			if newest, expires := m.open(m.authorIndex.logins[number]); newest != nil {
				m.authorIndex.hints[number].CompareAndSwap(uint64(old), uint64(newHint(newest.newest(), secondOf(expires))))
			}
		case !m.from.IsZero() && old.newest() >= cursor:
			m.open(m.authorIndex.logins[number])
		case !m.ascending && old.newest() > 0:
			m.idle = append(m.idle, idleAuthor{old.newest(), number})
		}
	}
}

// open adds an author's stream, and returns their cached run if there is one.
func (m *merge) open(author blog.Login) (newest *run, expires time.Time) {
	return m.openRun(runKey{author, m.plan.selection})
}

func (m *merge) openRun(key runKey) (newest *run, expires time.Time) {
	next := stream{runKey: key, run: run{edge: m.from}}
	if newest, expires, _ = m.cached.PeekUntil(key); newest.passes(m.from) {
		next.run, next.started = newest.of(&m.plan).past(m.from, m.ascending), true
	}
	if len(next.posts) > 0 || !next.complete {
		m.streams = append(m.streams, next)
	}
	return newest, expires
}

// wake opens the streams of the n idle authors who posted last, as far as they
// could displace a pick. It reports whether there were any.
func (m *merge) wake(n int) bool {
	floor := second(0)
	if len(m.picks) == n {
		floor = secondOf(m.picks[n-1].post.ID.Time())
	}
	// The latest so far gather at the front, in order.
	woken := 0
	for i, next := range m.idle {
		if next.newest < floor || woken == n && next.newest <= m.idle[n-1].newest {
			continue
		}
		woken = min(woken+1, n)
		at := woken - 1
		for m.idle[i] = m.idle[at]; at > 0 && m.idle[at-1].newest < next.newest; at-- {
			m.idle[at] = m.idle[at-1]
		}
		m.idle[at] = next
	}
	for i := woken - 1; i >= 0; i-- {
		m.open(m.authorIndex.logins[m.idle[i].number])
		last := len(m.idle) - 1
		m.idle[i] = m.idle[last]
		m.idle = m.idle[:last]
	}
	return woken > 0
}

func (m *merge) finish() {
	if m.leave != nil {
		m.leave()
	}
	if onPage := m.service.config.OnPage; onPage != nil {
		onPage(m.queries)
	}
	clear(m.streams)
	clear(m.picks[:cap(m.picks)])
	*m = merge{streams: m.streams[:0], idle: m.idle[:0], picks: m.picks[:0]}
	merges.Put(m)
}

// take returns the next n posts, or all that are left. It picks the best of
// what it has, and reads on wherever something better could be hiding.
func (m *merge) take(ctx context.Context, n int) ([]*blog.Post, error) {
	for settled := false; !settled; {
		if m.pick(n); m.wake(n) {
			continue
		}
		var err error
		if short := m.shortStreams(n); len(short) > 0 {
			err = m.readMore(ctx, short, n)
		} else {
			settled, err = m.checkAuthors(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	posts := make([]*blog.Post, len(m.picks))
	for i, picked := range m.picks {
		posts[i] = picked.post
		picked.from.posts, m.from = picked.from.posts[1:], picked.post.ID
	}
	return posts, nil
}

// order is negative if a is read before b.
func (m *merge) order(a, b blog.PostID) int {
	if m.ascending {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// pick keeps the first n of the posts at hand. For most streams that is one comparison.
func (m *merge) pick(n int) {
	m.picks = m.picks[:0]
	for i := range m.streams {
		from := &m.streams[i]
		for j := range from.posts {
			post := &from.posts[j]
			if len(m.picks) == n {
				if m.order(post.ID, m.picks[n-1].post.ID) >= 0 {
					break
				}
				m.picks = m.picks[:n-1]
			}
			at, _ := slices.BinarySearchFunc(m.picks, post.ID, func(p pick, id blog.PostID) int { return m.order(p.post.ID, id) })
			m.picks = slices.Insert(m.picks, at, pick{post, from})
		}
	}
}

// shortStreams returns those whose unread posts could displace a pick.
func (m *merge) shortStreams(n int) (short []*stream) {
	for i := range m.streams {
		s := &m.streams[i]
		if !s.complete && (!s.started || len(m.picks) < n || m.order(s.edge, m.picks[n-1].post.ID) < 0) {
			short = append(short, s)
		}
	}
	return short
}

func (m *merge) readMore(ctx context.Context, short []*stream, n int) (err error) {
	if m.leave == nil {
		if m.leave, err = m.service.querying.Enter(ctx, 1); err != nil {
			return err
		}
	}
	// A few workers, not a goroutine a query: each would grow a new stack inside the driver.
	var next, queries atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(parallelism, len(short)) {
		workers.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(short)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				sent, err := m.extend(ctx, short[i], n, 2*n/len(short))
				queries.Add(int64(sent))
				if err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	err = workers.Wait()
	m.queries += int(queries.Load())
	return blog.Outage("the database", err)
}

// extend reads on in one stream, whose generous share of the n posts wanted is given.
func (m *merge) extend(ctx context.Context, s *stream, n, share int) (queries int, err error) {
	rows := firstRows
	if s.started {
		rows = laterRows
	}
	// A row past what is needed can show that the stream is complete.
	rows = min(min(max(rows, share), n+1)+int(s.droppedRows), maxRows)
	more, queries, err := m.read(ctx, s.runKey, blog.Span{From: s.edge, Ascending: m.ascending, Limit: rows})
	if len(more.posts) < rows/2 {
		s.droppedRows = min(s.droppedRows+int32(rows), maxRows)
	} else {
		s.droppedRows = 0
	}
	if len(s.posts) > 0 {
		more = s.followedBy(more)
	}
	s.run, s.started = more, true
	return queries, err
}

// checkAuthors drops the streams of hidden authors, and reports whether all picks
// stand. Only authors who reach the page are looked up.
func (m *merge) checkAuthors(ctx context.Context) (stand bool, err error) {
	streams, authors := make([]*stream, 0, len(m.picks)), make([]blog.Login, 0, len(m.picks))
	for _, picked := range m.picks {
		if !picked.from.checked {
			picked.from.checked = true
			streams, authors = append(streams, picked.from), append(authors, picked.from.author)
		}
	}
	var dropped atomic.Bool
	err = m.service.config.Accounts.FindEach(ctx, authors, func(i int, author blog.User) {
		if !m.plan.shows(author) {
			streams[i].run = run{complete: true}
			dropped.Store(true)
		}
	})
	return !dropped.Load(), err
}
