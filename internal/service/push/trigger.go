package push

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/work"
)

// inUseDocument is stored with a site's first device.
const inUseDocument = "push"

// TriggerConfig is what a Trigger needs.
type TriggerConfig struct {
	Store Store
	Work  *work.Queue
	// Everyone pushes each post to all who have not turned that off.
	Everyone bool
	// Burst is how long the things that share a push may lie apart.
	Burst   time.Duration
	Notices changes.Bus
	Caches  cache.Registry
	// CacheBytes bounds the one cached flag; 0 caches nothing.
	CacheBytes int64
}

// Trigger stores the tasks of pushes. It keeps no request waiting, and costs a site without devices nothing.
type Trigger struct {
	config TriggerConfig
	inUse  *cache.Cache[struct{}, bool]
}

// NewTrigger returns a Trigger.
func NewTrigger(config TriggerConfig) *Trigger {
	return &Trigger{config: config, inUse: cache.New(config.Caches, cache.Spec[struct{}, bool]{
		Name: "push", MaxBytes: config.CacheBytes, BytesOf: func(bool) int { return 1 }, ClearedBy: []blog.ChangeKind{blog.PushBegan},
	})}
}

func (t *Trigger) isInUse(ctx context.Context) (bool, error) {
	return t.inUse.View(ctx).Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		mark, err := t.config.Store.Document(ctx, inUseDocument)
		return mark != "", err
	})
}

func (t *Trigger) begin(ctx context.Context) error {
	inUse, err := t.isInUse(ctx)
	if err != nil {
		return err
	}
	if inUse {
		return nil
	}
	mark := func(ctx context.Context) error { return t.config.Store.PutDocument(ctx, inUseDocument, "in use") }
	return changes.Write(ctx, t.config.Notices, mark, blog.Change{Kind: blog.PushBegan})
}

// Posted is for a post that others have just become able to see. Of an author's burst, the last for each audience is pushed.
func (t *Trigger) Posted(ctx context.Context, post *blog.Post) {
	if post.Reach() == blog.OnlyMe || !post.Origin.Import.IsZero() {
		return
	}
	event := blog.Event{Kind: blog.PostPushDue, Login: post.Author, Post: post.Ref(), Visibility: post.Visibility}
	t.schedule(ctx, time.Now(), event, func(ctx context.Context) (bool, error) {
		listeners, err := t.listeners(ctx, event.Login, "", 1)
		return len(listeners) > 0, err
	})
}

// listeners pages through those who may want to hear of an author's posts.
func (t *Trigger) listeners(ctx context.Context, author, after blog.Login, limit int) ([]blog.Login, error) {
	if t.config.Everyone {
		return t.config.Store.DeviceOwners(ctx, after, limit)
	}
	return t.config.Store.Logins(ctx, blog.Bell.To(author), after, limit)
}

// Notified is for a notification that has just been stored.
func (t *Trigger) Notified(ctx context.Context, n blog.Notification) {
	t.schedule(ctx, n.ID.Time(), blog.Event{Kind: blog.NotificationPushDue, Login: n.To}, func(ctx context.Context) (bool, error) {
		devices, err := t.config.Store.Devices(ctx, n.To)
		return len(devices) > 0, err
	})
}

// schedule gives all the like events of one burst the same task, so each takes the place of the one before.
func (t *Trigger) schedule(ctx context.Context, at time.Time, event blog.Event, isNeeded func(context.Context) (bool, error)) {
	// If the store cannot say, isNeeded will.
	if inUse, err := t.isInUse(ctx); !inUse && err == nil {
		return
	}
	start := at.Truncate(t.config.Burst)
	seed := sha256.Sum256(fmt.Append(nil, event.Kind, event.Login, event.Visibility))
	event.ID = blog.ID(blog.PostIDAt(start, [8]byte(seed[:])))
	// The margin lets the last writes of the burst land.
	t.config.Work.Soon(start.Add(t.config.Burst+t.config.Burst/10), event.ID, event, isNeeded)
}
