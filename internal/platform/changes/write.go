package changes

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Write announces a write to the store, runs it, and then publishes what it changed. Every
// write that a cache may have an answer for goes through here. Once it has
// returned nil, every later read on any instance shows the write.
//
// The changes are published even if the write fails, since it may have landed
// all the same, and a caller who leaves cuts no step short.
func Write(ctx context.Context, bus Bus, write func(context.Context) error, changed ...blog.Change) error {
	return run(ctx, bus, announcement{changes: changed}, func(ctx context.Context, _ announcement) ([]blog.Change, error) {
		return changed, write(ctx)
	})
}

// Append is Write for what is added to a List. It gives write an id that is later than all that
// a poller can have seen, and polls do not pass that id meanwhile. write returns what it has changed.
func Append(ctx context.Context, bus Bus, now time.Time, announced blog.Change, write func(context.Context, blog.PostID) ([]blog.Change, error)) error {
	return run(ctx, bus, announcement{changes: []blog.Change{announced}, at: now.UnixMicro()}, func(ctx context.Context, a announcement) ([]blog.Change, error) {
		return write(ctx, blog.NewPostID(time.UnixMicro(a.at)))
	})
}

func run(ctx context.Context, bus Bus, a announcement, write func(context.Context, announcement) ([]blog.Change, error)) error {
	ctx, a.name = context.WithoutCancel(ctx), rand.Text()
	a, err := bus.begin(ctx, a)
	if err != nil {
		return err
	}
	made, failure := write(ctx, a)
	var published []blog.Change
	for _, change := range made {
		if failure != nil && change.Kind == blog.PostAdded {
			change.Kind = blog.PostChanged // Readers are not told of a post that may not exist.
		}
		published = append(published, change)
	}
	return cmp.Or(failure, bus.end(ctx, a, published, blog.CodeOf(failure) == blog.Unavailable))
}
