package photo

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

const busyMessage = "the server is busy with other images; try again shortly"

// gate admits decodes in order of arrival, by their number and their memory.
type gate struct {
	workers, memory       *semaphore.Weighted
	totalMemory, maxQueue int64
	waiting               atomic.Int64
}

func newGate(memory int64, workers, queue int) *gate {
	return &gate{
		workers:     semaphore.NewWeighted(int64(workers)),
		memory:      semaphore.NewWeighted(memory),
		totalMemory: memory,
		maxQueue:    int64(queue),
	}
}

// memoryFor estimates the most that developing a file holds at once.
func memoryFor(file *format.File) int64 {
	// The scaled, turned and converted copies, then the encoder's and the served bytes.
	const copies, pixelBytes, buffers = 3, 4, 2 * stillBytes
	scaled := min(area(file.Size), fullBounds.pixels)
	return file.DecodeBytes + int64(copies*pixelBytes*scaled+buffers+min(file.Stripped.Len(), blog.MaxPostBytes))
}

// enter waits until a decode that needs so many bytes may run.
func (g *gate) enter(ctx context.Context, need int64) (leave func(), err error) {
	if need > g.totalMemory {
		return nil, blog.Errorf(blog.TooLarge,
			"the image needs %d MiB to decode, and this server allows %d MiB; scale it down", need>>20+1, g.totalMemory>>20)
	}
	if !g.tryEnter(need) {
		if err := g.wait(ctx, need); err != nil {
			return nil, err
		}
	}
	return func() {
		g.memory.Release(need)
		g.workers.Release(1)
	}, nil
}

func (g *gate) tryEnter(need int64) bool {
	if !g.workers.TryAcquire(1) {
		return false
	}
	if !g.memory.TryAcquire(need) {
		g.workers.Release(1)
		return false
	}
	return true
}

func (g *gate) wait(ctx context.Context, need int64) error {
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.maxQueue {
		return blog.Errorf(blog.Unavailable, busyMessage)
	}
	err := g.workers.Acquire(ctx, 1)
	if err == nil {
		if err = g.memory.Acquire(ctx, need); err == nil {
			return nil
		}
		g.workers.Release(1)
	}
	return &blog.Error{Code: blog.Unavailable, Message: busyMessage, Cause: err}
}
