package changes

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Write runs a write to the store and then publishes what it changed. Every
// write that a cache may have an answer for goes through here.
//
// The changes are published even if the write fails, since it may have landed
// all the same, and a caller who leaves cuts neither step short.
func Write(ctx context.Context, bus Bus, write func(context.Context) error, changed ...blog.Change) error {
	ctx = context.WithoutCancel(ctx)
	err := write(ctx)
	for _, change := range changed {
		if err != nil && change.Kind == blog.PostAdded {
			change.Kind = blog.PostChanged // Readers are not told of a post that may not exist.
		}
		bus.Publish(ctx, change)
	}
	return err
}
