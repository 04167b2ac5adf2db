// Package stats counts posts and their bytes. Each process adds what it has
// counted to totals of its own in the store, every few seconds, so a post costs no write.
package stats

import (
	"context"
	"crypto/rand"
	"iter"
	"maps"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/audit"
)

// flushDelay is how late other instances' posts may show, and how much a crash can lose.
const flushDelay = 2 * time.Second

// Store is the part of store.Store that a Counter uses.
type Store interface {
	PutActivity(ctx context.Context, total blog.Activity) error
	ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error)
	ActivityIn(ctx context.Context, period string) ([]blog.Activity, error)
	DeleteActivity(ctx context.Context, period string) error
}

// Summary is posting in all, and by media store.
type Summary struct {
	blog.Amount
	Media map[string]blog.Amount `json:"media"`
}

// Counter counts the posts of one process, and reads those of all.
type Counter struct {
	audit  *audit.Log
	store  Store
	now    func() time.Time
	writer string

	mu      sync.Mutex
	pending totals
	// due is nil unless a flush is waiting for its time.
	due *time.Timer
	// flushing makes a flush wait for the one in flight, so that a summary includes both.
	flushing sync.Mutex
}

type totals map[blog.ActivityKey]blog.Amount

// New returns a Counter, which must be closed.
func New(store Store, log *audit.Log, now func() time.Time) *Counter {
	return &Counter{store: store, audit: log, now: now, writer: rand.Text()[:12], pending: totals{}}
}

func (c *Counter) add(to totals, writer string, post *blog.Post, at time.Time) {
	// The site's own store is part of what --media calls db.
	media := blog.InDatabase
	if len(post.Images) > 0 && post.Images[0].Media != blog.InOwnStore {
		media = post.Images[0].Media
	}
	keys := []blog.ActivityKey{{Period: allTime, Media: media, Writer: writer}}
	if c.now().Sub(at) < blog.ActivityLifetime {
		keys = append(keys, blog.ActivityKey{Period: dateOf(at), Minute: at.Truncate(time.Minute).Unix(), Media: media, Writer: writer})
	}
	for _, key := range keys {
		to[key] = to[key].Plus(blog.Amount{Posts: 1, Bytes: int64(post.Bytes())})
	}
}

// Count notes a post that was stored at the given time. It never waits for I/O.
func (c *Counter) Count(post *blog.Post, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(c.pending, c.writer, post, at)
	if c.due == nil {
		// What a failure leaves pending goes with the next flush.
		c.due = time.AfterFunc(flushDelay, func() { _ = c.flush(context.Background()) })
	}
}

// Close stores what is pending.
func (c *Counter) Close() error { return c.flush(context.Background()) }

func (c *Counter) flush(ctx context.Context) error {
	c.flushing.Lock()
	defer c.flushing.Unlock()
	c.mu.Lock()
	if c.due != nil {
		c.due.Stop()
	}
	taken := maps.Clone(c.pending)
	c.due = nil
	c.mu.Unlock()

	for key, amount := range taken {
		// The total is read again, since an admin may have reset it.
		stored, err := c.store.ActivityAt(ctx, key)
		if err == nil {
			err = c.store.PutActivity(ctx, blog.Activity{ActivityKey: key, Amount: stored.Plus(amount)})
		}
		if err != nil {
			return err
		}
		c.mu.Lock()
		if c.pending[key] = c.pending[key].Plus(blog.Amount{Posts: -amount.Posts, Bytes: -amount.Bytes}); c.pending[key].Posts == 0 {
			delete(c.pending, key)
		}
		c.mu.Unlock()
	}
	return nil
}

// CountEarlier counts the posts of a release that kept no totals. Repeating it counts none twice.
func (c *Counter) CountEarlier(ctx context.Context, posts iter.Seq2[blog.Post, error]) error {
	earlier := totals{}
	for post, err := range posts {
		if err != nil {
			return err
		}
		c.add(earlier, "upgrade", &post, post.ID.Time())
	}
	for key, amount := range earlier {
		if err := c.store.PutActivity(ctx, blog.Activity{ActivityKey: key, Amount: amount}); err != nil {
			return err
		}
	}
	return nil
}

// Summary adds up a period for an admin.
func (c *Counter) Summary(ctx context.Context, viewer blog.User, period Period) (Summary, error) {
	summary := Summary{Media: map[string]blog.Amount{}}
	if err := c.flushFor(ctx, viewer); err != nil {
		return summary, err
	}
	stored := []string{allTime}
	if !period.isAllTime() {
		period = period.within(c.now())
		stored = period.dates()
	}
	for _, name := range stored {
		found, err := c.store.ActivityIn(ctx, name)
		if err != nil {
			return summary, err
		}
		for _, total := range found {
			if period.isAllTime() || period.holds(time.Unix(total.Minute, 0)) {
				summary.Amount = summary.Plus(total.Amount)
				summary.Media[total.Media] = summary.Media[total.Media].Plus(total.Amount)
			}
		}
	}
	return summary, nil
}

// Reset lets an admin set every total to zero.
func (c *Counter) Reset(ctx context.Context, actor blog.User) error {
	if err := c.flushFor(ctx, actor); err != nil {
		return err
	}
	if err := c.audit.Record(ctx, actor, blog.Act{Action: blog.StatsReset}); err != nil {
		return err
	}
	for _, name := range append(Period{}.within(c.now()).dates(), allTime) {
		if err := c.store.DeleteActivity(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (c *Counter) flushFor(ctx context.Context, admin blog.User) error {
	if err := admin.CheckAdmin(); err != nil {
		return err
	}
	return c.flush(context.WithoutCancel(ctx))
}
