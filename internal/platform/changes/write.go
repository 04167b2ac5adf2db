package changes

import (
	"cmp"
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// guard is a Bus that also answers for writes that get no notice in time.
type guard interface {
	// join makes the process known to the others, so that they can miss it.
	join(ctx context.Context) error
	// doubt is told of a change that may still land.
	doubt(change blog.Change)
}

// Write runs a write to the store and then publishes what it changed. Every
// write that a cache may have an answer for goes through here. Once it has
// returned nil, every later read on any instance shows the write.
//
// The changes are published even if the write fails, since it may have landed
// all the same, and a caller who leaves cuts neither step short.
func Write(ctx context.Context, bus Bus, write func(context.Context) error, changed ...blog.Change) error {
	ctx = context.WithoutCancel(ctx)
	guard, guarded := bus.(guard)
	if guarded {
		if err := guard.join(ctx); err != nil {
			return err
		}
	}
	failure := write(ctx)
	var unheard error
	for _, change := range changed {
		if failure != nil && change.Kind == blog.PostAdded {
			change.Kind = blog.PostChanged // Readers are not told of a post that may not exist.
		}
		err := bus.Publish(ctx, change)
		if guarded && (err != nil || blog.CodeOf(failure) == blog.Unavailable) {
			guard.doubt(change)
		}
		unheard = cmp.Or(unheard, err)
	}
	return cmp.Or(failure, unheard)
}
