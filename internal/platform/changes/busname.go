package changes

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/mediocregopher/radix/v4"
)

// namingInterval keeps an idle site's stream and name from expiring.
const namingInterval = time.Minute

// The first to ask chooses the name, which is kept with the open announcements and so is lost with them.
// A replica has it too, so the server's own id is added, where the user is allowed to read that.
var nameScript = radix.NewEvalScript(`
	redis.call('HSETNX', KEYS[2], 'name', ARGV[2])
	redis.call('EXPIRE', KEYS[1], ARGV[1])
	redis.call('EXPIRE', KEYS[2], ARGV[1])
	local server = tostring(redis.pcall('INFO', 'server'))
	return redis.call('HGET', KEYS[2], 'name') .. (server:match('run_id:(%x+)') or '')`)

// busName tells one stream from another, which an address cannot: two instances
// may reach one Redis by different addresses, or two by the same.
type busName struct {
	text string
	// epoch is that of the connection, for as long as the name holds.
	epoch uint64
}

func (r *Redis) learnName(ctx context.Context) bool {
	name := &busName{epoch: r.conn.Epoch()}
	ask := nameScript.Cmd(&name.text, r.keys, strconv.Itoa(int(RedisLifetime.Seconds())), rand.Text())
	if r.conn.Do(ctx, ask) != nil {
		return false
	}
	r.name.Store(name)
	r.namedAt = time.Now()
	return true
}

// bus returns the name of the stream, or "" while it cannot be reached.
func (r *Redis) bus() string { return r.current(r.name.Load()) }

func (r *Redis) current(name *busName) string {
	if name == nil || !r.conn.IsUp() || name.epoch != r.conn.Epoch() {
		return ""
	}
	return name.text
}
