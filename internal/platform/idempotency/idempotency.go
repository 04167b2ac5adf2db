// Package idempotency remembers which post an Idempotency-Key stands for.
//
// A key reserves an id, and is no lock: every attempt repeats the whole write
// with that id, so an instance may die at any point.
package idempotency

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/redisconn"
)

const (
	// Lifetime is how long a key holds.
	Lifetime = time.Hour
	// RedisFamily starts the name of every key in Redis.
	RedisFamily = "idempotency"

	maxKeysInMemory = 100_000
)

// Reservation is what a key stands for.
type Reservation struct {
	ID blog.PostID
	// Content is a hash of what was posted.
	Content string
}

// Keys holds reservations, for each user apart.
type Keys interface {
	// Reserve returns the key's reservation, which is the proposed one if it had none.
	Reserve(ctx context.Context, user blog.Login, key string, proposed Reservation) Reservation
}

// Hash stands for a user's key. It has a fixed length and alphabet, whatever the caller sent.
func Hash(user blog.Login, key string) string {
	hash := sha256.Sum256([]byte(string(user) + " " + key))
	return hex.EncodeToString(hash[:16])
}

// Memory is the Keys of one instance.
type Memory struct {
	// An otter.Cache, behind an interface so that importers do not compile it again.
	reservations interface {
		Set(key string, value Reservation) (Reservation, bool)
		SetIfAbsent(key string, value Reservation) (Reservation, bool)
	}
}

// NewMemory returns empty Keys.
func NewMemory() *Memory {
	return &Memory{otter.Must(&otter.Options[string, Reservation]{
		MaximumSize:      maxKeysInMemory,
		ExpiryCalculator: otter.ExpiryCreating[string, Reservation](Lifetime),
	})}
}

// Reserve implements Keys.
func (m *Memory) Reserve(_ context.Context, user blog.Login, key string, proposed Reservation) Reservation {
	held, _ := m.reservations.SetIfAbsent(Hash(user, key), proposed)
	return held
}

// Redis is the Keys that instances share. Each also remembers the keys it has
// seen, which serve while Redis is down and after it has lost them.
type Redis struct {
	conn *redisconn.Conn
	seen *Memory
}

// NewRedis returns Keys on conn.
func NewRedis(conn *redisconn.Conn) *Redis { return &Redis{conn: conn, seen: NewMemory()} }

// Reserve implements Keys.
func (r *Redis) Reserve(ctx context.Context, user blog.Login, key string, proposed Reservation) Reservation {
	proposed = r.seen.Reserve(ctx, user, key, proposed)
	var earlier string
	name, value := r.conn.Key(RedisFamily+":"+Hash(user, key)), proposed.ID.String()+" "+proposed.Content
	err := r.conn.Do(ctx, radix.FlatCmd(&earlier, "SET", name, value, "NX", "GET", "EX", int(Lifetime.Seconds())))
	if err != nil || earlier == "" { // Redis is down, or the key was new.
		return proposed
	}
	idText, content, _ := strings.Cut(earlier, " ")
	id, err := blog.ParsePostID(idText)
	if err != nil {
		return proposed
	}
	held := Reservation{ID: id, Content: content}
	r.seen.reservations.Set(Hash(user, key), held)
	return held
}
