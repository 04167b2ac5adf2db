package changes

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Doorbell is the Bus of the embedded store. An operator's command rings it,
// by touching a file, and the server beside it then forgets all it has cached.
type Doorbell struct {
	Memory
	path  string
	rings bool

	mu    sync.Mutex
	heard time.Time
}

// NewDoorbell returns a Bus that listens to the file at path and, if rings, touches it.
func NewDoorbell(path string, rings bool) (*Doorbell, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	return &Doorbell{path: path, rings: rings}, file.Close()
}

// Publish implements Bus.
func (d *Doorbell) Publish(_ context.Context, change blog.Change) error {
	d.deliver(change)
	return d.ring()
}

func (d *Doorbell) end(ctx context.Context, a announcement, made []blog.Change, mayLand bool) error {
	return errors.Join(d.Memory.end(ctx, a, made, mayLand), d.ring())
}

func (d *Doorbell) ring() error {
	if !d.rings {
		return nil
	}
	return os.Chtimes(d.path, time.Time{}, time.Now())
}

// CatchUp implements Bus.
func (d *Doorbell) CatchUp(context.Context) bool {
	bell, err := os.Stat(d.path)
	if err != nil {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !bell.ModTime().Equal(d.heard) {
		d.heard = bell.ModTime()
		d.deliver(blog.Change{Kind: blog.AnythingChanged})
	}
	return true
}
