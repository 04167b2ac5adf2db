package changes

import (
	"context"
	"crypto/rand"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/redisconn"
)

// The stream's name, and how long it outlives its last notice.
const (
	RedisFamily   = "notices"
	RedisLifetime = time.Hour
)

// pollInterval is how late an idle instance's /events may be.
const pollInterval = 200 * time.Millisecond

// Redis carries changes between the instances on a Roll. It is a capped stream that each reads from
// where it left off.
//
// A stream that was flushed, trimmed or restored looks whole. So each read
// starts at the last notice read, the anchor, and no two notices are alike. If
// the anchor is gone, or Redis was away meanwhile, anything may have been missed.
//
// By itself it cannot tell the others of a notice that it fails to send. A Roll can.
type Redis struct {
	listeners
	conn *redisconn.Conn
	// keys names the stream, and the hash of open announcements.
	keys []string
	// board has the announcements in the order of the stream, this process's too.
	board board

	sender string
	serial atomic.Uint64
	// unsent is set while other instances are owed word of a lost notice.
	unsent atomic.Bool

	name atomic.Pointer[busName]

	mu     sync.Mutex
	next   *round
	wanted chan struct{}

	// Only the reading goroutine uses these.
	anchorID, anchor string
	epoch            uint64
	namedAt          time.Time

	stop    context.CancelFunc
	reading sync.WaitGroup
}

// round is one read of the stream, shared by all who began to wait before it was sent.
type round struct {
	done     chan struct{}
	caughtUp bool
}

// NewRedis starts reading the site's stream.
func NewRedis(conn *redisconn.Conn) *Redis {
	r := &Redis{
		conn:   conn,
		keys:   []string{conn.Key(RedisFamily), conn.Key(RedisFamily + ":open")},
		sender: rand.Text()[:12] + "-",
		next:   &round{done: make(chan struct{})},
		wanted: make(chan struct{}, 1),
	}
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	r.reading.Go(func() { r.readRounds(ctx) })
	return r
}

// Close stops reading. CatchUp reports false from then on.
func (r *Redis) Close() {
	r.stop()
	r.reading.Wait()
}

// CatchUp delivers what the others sent before the call, and reports whether it could.
func (r *Redis) CatchUp(ctx context.Context) bool {
	if !r.conn.IsUp() {
		return false
	}
	r.mu.Lock()
	round := r.next
	r.mu.Unlock()
	select {
	case r.wanted <- struct{}{}:
	default:
	}
	select {
	case <-round.done:
		return round.caughtUp
	case <-ctx.Done():
		return false
	}
}

func (r *Redis) readRounds(ctx context.Context) {
	for ticks := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			close(r.next.done)
			return
		case <-ticks:
		case <-r.wanted:
			// Requests that are ready to run get to share this round.
			runtime.Gosched()
		}
		r.mu.Lock()
		current := r.next
		r.next = &round{done: make(chan struct{})}
		r.mu.Unlock()
		current.caughtUp = r.conn.IsUp() && r.reportLostNotices(ctx) && r.read(ctx)
		close(current.done)
	}
}

// reportLostNotices tells the other instances if a notice from this one was lost.
func (r *Redis) reportLostNotices(ctx context.Context) bool {
	if !r.unsent.Swap(false) {
		return true
	}
	if _, _, err := r.append(ctx, message{Changes: []blog.Change{{Kind: blog.AnythingChanged}}}); err != nil {
		r.unsent.Store(true)
		return false
	}
	return true
}

func (r *Redis) read(ctx context.Context) bool {
	if r.anchorID == "" || time.Since(r.namedAt) > namingInterval && !r.learnName(ctx) {
		return r.startOver(ctx)
	}
	var entries []radix.StreamEntry
	if err := r.conn.Do(ctx, radix.Cmd(&entries, "XRANGE", r.keys[0], r.anchorID, "+")); err != nil {
		return false
	}
	if r.conn.Epoch() != r.epoch || len(entries) == 0 || noticeIn(entries[0]) != r.anchor {
		return r.startOver(ctx)
	}
	for _, entry := range entries[1:] {
		r.anchorID, r.anchor = entry.ID.String(), noticeIn(entry)
		r.hear(r.anchor)
	}
	return true
}

func (r *Redis) hear(notice string) {
	m := parse(notice)
	if m.Begins != "" {
		r.board.add(m.announcement())
		return
	}
	if !strings.HasPrefix(notice, r.sender) {
		r.deliver(m.Changes...)
	}
	r.board.remove(m.Ends)
}

func noticeIn(entry radix.StreamEntry) string {
	for _, field := range entry.Fields {
		if field[0] == "notice" {
			return field[1]
		}
	}
	return ""
}

// startOver drops an anchor, a notice that says nothing, and then forgets all that came before it but the open announcements.
func (r *Redis) startOver(ctx context.Context) bool {
	epoch := r.conn.Epoch()
	id, notice, err := r.append(ctx, message{})
	if err != nil {
		return false
	}
	var fields map[string]string
	if !r.learnName(ctx) || r.conn.Do(ctx, radix.Cmd(&fields, "HGETALL", r.keys[1])) != nil {
		return false
	}
	var open []announcement
	for _, field := range fields {
		if m := parse(field); m.Begins != "" {
			open = append(open, m.announcement())
		}
	}
	last, _ := strconv.ParseInt(fields["last"], 10, 64) // There is none before the first post.
	r.anchorID, r.anchor, r.epoch = id, notice, epoch
	r.deliver(blog.Change{Kind: blog.AnythingChanged})
	r.board.reset(open, last)
	return true
}
