package changes

import (
	"context"
	"crypto/rand"
	"encoding/json"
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

const (
	streamLength = 10_000
	// pollInterval is how late an idle instance's /events may be.
	pollInterval = 200 * time.Millisecond
)

var appendScript = radix.NewEvalScript(`
	local id = redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[1], '*', 'notice', ARGV[3])
	redis.call('EXPIRE', KEYS[1], ARGV[2])
	return id`)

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
	key  string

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
		key:    conn.Key(RedisFamily),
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

// Send gives a change to the other instances, and returns the name of the bus that
// took it, or "". It does not wait for a Redis that is known to be down.
func (r *Redis) Send(ctx context.Context, change blog.Change) string {
	if name := r.name.Load(); r.conn.IsUp() {
		if _, _, err := r.append(ctx, change); err == nil {
			return r.current(name)
		}
	}
	r.unsent.Store(true)
	return ""
}

// append writes a notice: its sender, a serial number, a space and the change as JSON.
func (r *Redis) append(ctx context.Context, change blog.Change) (id, notice string, err error) {
	encoded, err := json.Marshal(change)
	if err != nil {
		return "", "", err
	}
	notice = r.sender + strconv.FormatUint(r.serial.Add(1), 10) + " " + string(encoded)
	// Try, because another instance may see Redis come back before this one does.
	values := []string{strconv.Itoa(streamLength), strconv.Itoa(int(RedisLifetime.Seconds())), notice}
	var added string
	if err := r.conn.Try(ctx, appendScript.Cmd(&added, []string{r.key}, values...)); err != nil {
		return "", "", err
	}
	return added, notice, nil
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
	if _, _, err := r.append(ctx, blog.Change{Kind: blog.AnythingChanged}); err != nil {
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
	if err := r.conn.Do(ctx, radix.Cmd(&entries, "XRANGE", r.key, r.anchorID, "+")); err != nil {
		return false
	}
	if r.conn.Epoch() != r.epoch || len(entries) == 0 || noticeIn(entries[0]) != r.anchor {
		return r.startOver(ctx)
	}
	for _, entry := range entries[1:] {
		r.anchorID, r.anchor = entry.ID.String(), noticeIn(entry)
		if !strings.HasPrefix(r.anchor, r.sender) {
			r.deliver(parse(r.anchor))
		}
	}
	return true
}

func noticeIn(entry radix.StreamEntry) string {
	for _, field := range entry.Fields {
		if field[0] == "notice" {
			return field[1]
		}
	}
	return ""
}

// startOver drops an anchor, a notice of no kind, and then forgets all that came before it.
func (r *Redis) startOver(ctx context.Context) bool {
	epoch := r.conn.Epoch()
	id, notice, err := r.append(ctx, blog.Change{})
	if err != nil || !r.learnName(ctx) {
		return false
	}
	r.anchorID, r.anchor, r.epoch = id, notice, epoch
	r.deliver(blog.Change{Kind: blog.AnythingChanged})
	return true
}

func parse(notice string) (change blog.Change) {
	_, encoded, _ := strings.Cut(notice, " ")
	if json.Unmarshal([]byte(encoded), &change) != nil {
		return blog.Change{Kind: blog.AnythingChanged}
	}
	return change
}
