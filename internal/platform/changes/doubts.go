package changes

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// A write whose outcome is unknown may land after its notice. So the notice
	// is repeated every repeatBeats, for as long as a stopped process is remembered.
	repeatBeats = 30
	repeats     = memoryBeats / repeatBeats
	// Past maxDoubts, one notice that anything changed stands for the rest.
	maxDoubts = 1000
)

// doubts counts the repeats that are still owed for each change.
type doubts struct {
	mu   sync.Mutex
	owed map[blog.Change]int
}

func (r *Roll) doubt(change blog.Change) {
	d := &r.doubts
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.owed == nil {
		d.owed = map[blog.Change]int{}
	}
	// A repeat only invalidates: it announces no post, and adds to nobody's storage.
	if change.Bytes = 0; change.Kind == blog.PostAdded {
		change.Kind = blog.PostChanged
	}
	if len(d.owed) >= maxDoubts {
		change = blog.Change{Kind: blog.AnythingChanged}
	}
	d.owed[change] = repeats
}

func (r *Roll) repeatDoubts(ctx context.Context) {
	for _, change := range r.doubts.due() {
		if ctx.Err() != nil || r.Publish(ctx, change) != nil {
			r.doubt(blog.Change{Kind: blog.AnythingChanged})
			return
		}
	}
}

func (d *doubts) due() (due []blog.Change) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for change := range d.owed {
		due = append(due, change)
		if d.owed[change]--; d.owed[change] == 0 {
			delete(d.owed, change)
		}
	}
	return due
}

func (d *doubts) remain() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.owed) > 0
}
