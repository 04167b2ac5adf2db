package changes

import (
	"context"
	_ "embed"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/blog"
)

// streamLength is how far an instance may fall behind, at two notices for each write.
const streamLength = 20_000

var (
	//go:embed append.lua
	appendSource string
	appendScript = radix.NewEvalScript(appendSource)
)

// message is what a notice says: that some changes have been made or, if it Begins an announcement, are about to be.
type message struct {
	Changes []blog.Change `json:"changes,omitzero"`
	Begins  string        `json:"begins,omitzero"`
	Ends    string        `json:"ends,omitzero"`
	// at is the announcement's. Redis may put it off by up to mostLead, to keep ids in order.
	at       int64
	mostLead time.Duration
}

func (m message) announcement() announcement {
	return announcement{name: m.Begins, changes: m.Changes, at: m.at}
}

// parse reads a notice: its sender and a serial number, its at, and its message as JSON.
func parse(notice string) (m message) {
	_, rest, _ := strings.Cut(notice, " ")
	at, encoded, _ := strings.Cut(rest, " ")
	if json.Unmarshal([]byte(encoded), &m) != nil {
		return message{Changes: []blog.Change{{Kind: blog.AnythingChanged}}}
	}
	if len(m.Changes) > 0 {
		m.at, _ = strconv.ParseInt(at, 10, 64) // What is no number gives none.
	}
	return m
}

// Send gives a change to the other instances, and returns the name of the bus that
// took it, or "". It does not wait for a Redis that is known to be down.
func (r *Redis) Send(ctx context.Context, change blog.Change) string {
	_, bus := r.send(ctx, message{Changes: []blog.Change{change}})
	return bus
}

func (r *Redis) send(ctx context.Context, m message) (notice, bus string) {
	if name := r.name.Load(); r.conn.IsUp() {
		if _, notice, err := r.append(ctx, m); err == nil {
			return notice, r.current(name)
		}
	}
	r.unsent.Store(true)
	return "", ""
}

// announce is Send for an announcement, and returns that as it was made.
func (r *Redis) announce(ctx context.Context, a announcement) (_ announcement, bus string) {
	m := message{Begins: a.name, Changes: a.changes, at: a.at}
	if a.at != 0 {
		m.mostLead = blog.SettlingTime
	}
	notice, bus := r.send(ctx, m)
	return parse(notice).announcement(), bus
}

// renew is announce for one that has its at.
func (r *Redis) renew(ctx context.Context, a announcement) (bus string) {
	_, bus = r.send(ctx, message{Begins: a.name, Changes: a.changes, at: a.at})
	return bus
}

// forget drops announcements that nobody will end. If that fails, the next instance to start does it.
func (r *Redis) forget(ctx context.Context, names []string) {
	if len(names) > 0 {
		_ = r.conn.Do(ctx, radix.FlatCmd(nil, "HDEL", r.keys[1], names))
	}
}

func (r *Redis) append(ctx context.Context, m message) (id, notice string, err error) {
	encoded, err := json.Marshal(m)
	if err != nil {
		return "", "", err
	}
	serial := r.sender + strconv.FormatUint(r.serial.Add(1), 10)
	add := appendScript.FlatCmd(radix.Tuple{&id, &notice}, r.keys,
		streamLength, int(RedisLifetime.Seconds()), serial, encoded, m.Begins, m.Ends, m.at, m.mostLead.Microseconds())
	// Try, because another instance may see Redis come back before this one does.
	if err := r.conn.Try(ctx, add); err != nil {
		return "", "", err
	}
	return id, notice, nil
}
