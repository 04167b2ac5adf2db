package stats

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/rueidis"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/redisconn"
)

// There is a hash for each UTC day and one for all time, with the fields
// "posts START MEDIA" and "bytes START MEDIA". START is 0 for all time.
const (
	RedisDayFamily   = "stats"
	RedisDayLifetime = Retention + day
	RedisAllFamily   = "stats-all"
	// RedisAllLifetime runs from the last post.
	RedisAllLifetime = 5 * 365 * day
)

const flushInterval = 100 * time.Millisecond

var countScript = rueidis.NewLuaScript(`
	for i, start in ipairs({ARGV[1], '0'}) do
		redis.call('HINCRBY', KEYS[i], 'posts ' .. start .. ' ' .. ARGV[2], ARGV[3])
		redis.call('HINCRBY', KEYS[i], 'bytes ' .. start .. ' ' .. ARGV[2], ARGV[4])
		redis.call('EXPIRE', KEYS[i], ARGV[4 + i])
	end
	return 0`)

// Redis is the Counter that instances share.
type Redis struct {
	conn *redisconn.Conn
	now  func() time.Time

	mu      sync.Mutex
	pending map[bucket]Totals
	// sending makes a flush wait for the one in flight, so that a summary includes both.
	sending sync.Mutex

	stop     context.CancelFunc
	flushing sync.WaitGroup
}

// NewRedis returns a Counter that sends its counts to conn in the background.
func NewRedis(conn *redisconn.Conn, now func() time.Time) *Redis {
	r := &Redis{conn: conn, now: now, pending: map[bucket]Totals{}}
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	r.flushing.Go(func() {
		for ticks := time.Tick(flushInterval); ctx.Err() == nil; {
			select {
			case <-ticks:
			case <-ctx.Done():
			}
			r.flush(ctx)
		}
	})
	return r
}

// Close sends what is pending.
func (r *Redis) Close() {
	r.stop()
	r.flushing.Wait()
	r.flush(context.Background())
}

// Count implements Counter.
func (r *Redis) Count(media string, bytes int) {
	current := bucketAt(r.now(), media)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending[current] = r.pending[current].plus(Totals{Posts: 1, Bytes: int64(bytes)})
}

// flush keeps counts while Redis is down. Those that fail on the way are
// dropped, since they may have arrived.
func (r *Redis) flush(ctx context.Context) {
	r.sending.Lock()
	defer r.sending.Unlock()
	if !r.conn.IsUp() {
		return
	}
	var counts []rueidis.LuaExec
	r.mu.Lock()
	for b, totals := range r.pending {
		counts = append(counts, rueidis.LuaExec{
			Keys: []string{r.dayKey(time.Unix(b.start, 0)), r.conn.Key(RedisAllFamily)},
			Args: []string{
				decimal(b.start), b.media, decimal(totals.Posts), decimal(totals.Bytes),
				decimal(int64(RedisDayLifetime.Seconds())), decimal(int64(RedisAllLifetime.Seconds())),
			},
		})
	}
	clear(r.pending)
	r.mu.Unlock()
	if counts != nil {
		_ = r.conn.Use(ctx, func(ctx context.Context, client rueidis.Client) error {
			return redisconn.FirstError(countScript.ExecMulti(ctx, client, counts...))
		})
	}
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func (r *Redis) dayKey(t time.Time) string {
	return r.conn.Key(RedisDayFamily + ":" + t.UTC().Format(time.DateOnly))
}

func (r *Redis) dayKeys(period Period) (keys []string) {
	for t := period.From.Truncate(day); t.Before(period.To); t = t.Add(day) {
		keys = append(keys, r.dayKey(t))
	}
	return keys
}

// Summary implements Counter.
func (r *Redis) Summary(ctx context.Context, period Period) (Summary, error) {
	r.flush(ctx)
	keys := []string{r.conn.Key(RedisAllFamily)}
	if !period.isAllTime() {
		period = period.within(r.now())
		keys = r.dayKeys(period)
	}
	summary := Summary{Media: map[string]Totals{}}
	// A day at a time, so that requests' commands are not held up behind all of them.
	for _, key := range keys {
		var fields map[string]int64
		err := r.conn.Use(ctx, func(ctx context.Context, client rueidis.Client) (err error) {
			fields, err = client.Do(ctx, client.B().Hgetall().Key(key).Build()).AsIntMap()
			return err
		})
		if err != nil {
			return summary, blog.Outage("Redis", err)
		}
		for field, posts := range fields {
			name, isPosts := strings.CutPrefix(field, "posts ")
			startText, media, _ := strings.Cut(name, " ")
			start, err := strconv.ParseInt(startText, 10, 64)
			if isPosts && err == nil && (period.isAllTime() || period.holds(time.Unix(start, 0))) {
				summary.add(media, Totals{Posts: posts, Bytes: fields["bytes "+name]})
			}
		}
	}
	return summary, nil
}

// Reset implements Counter.
func (r *Redis) Reset(ctx context.Context) error {
	r.flush(ctx)
	keys := append(r.dayKeys(Period{}.within(r.now())), r.conn.Key(RedisAllFamily))
	return blog.Outage("Redis", r.conn.Use(ctx, func(ctx context.Context, client rueidis.Client) error {
		return client.Do(ctx, client.B().Unlink().Key(keys...).Build()).Error()
	}))
}
