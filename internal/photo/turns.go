package photo

import (
	"context"
	"image"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
	"github.com/img2web/img2web/internal/platform/gate"
)

type backgroundKey struct{}

// InBackground marks work that nobody is waiting for, such as an import. All
// such work together takes at most half of a Processor's workers, and it waits
// for its turn where an upload would be refused.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func inBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// memoryFor estimates the most that scaling a file to a size holds at once.
func memoryFor(file *format.File, size image.Point) int64 {
	// The scaled, turned and converted copies, then the encoder's and the served bytes.
	const copies, pixelBytes, buffers = 3, 4, 2 * maxStillBytes
	return file.DecodeBytes + int64(copies*pixelBytes*area(size)+buffers+min(file.StrippedBytes, blog.MaxPostBytes))
}

// turn is the way out of each gate that a decode has entered.
type turn []func()

func (t turn) end() {
	for _, leave := range slices.Backward(t) {
		leave()
	}
}

// takeTurn waits for a worker and so many bytes.
func (p *Processor) takeTurn(ctx context.Context, bytes int64) (turn, error) {
	if bytes > p.totalMemory {
		return nil, blog.Errorf(blog.TooLarge,
			"the image needs %d MiB to decode, and this server allows %d MiB; scale it down", bytes>>20+1, p.totalMemory>>20)
	}
	type claim struct {
		gate   *gate.Gate
		weight int64
	}
	claims, enter := []claim{{p.workers, 1}, {p.memory, bytes}}, (*gate.Gate).Enter
	if inBackground(ctx) {
		claims, enter = slices.Insert(claims, 0, claim{p.background, 1}), (*gate.Gate).Await
	}
	var t turn
	for _, c := range claims {
		leave, err := enter(c.gate, ctx, c.weight)
		if err != nil {
			t.end()
			return nil, err
		}
		t = append(t, leave)
	}
	return t, nil
}

// decode adds to its own worker those that are idle, if the file can use them.
func (p *Processor) decode(ctx context.Context, file *format.File) (image.Image, error) {
	var borrowed turn
	defer func() { borrowed.end() }()
	borrow := func(g *gate.Gate, weight int64) bool {
		leave, ok := g.TryEnter(weight)
		if ok {
			borrowed = append(borrowed, leave)
		}
		return ok
	}
	workers := 1
	for workers < file.MaxWorkers && !inBackground(ctx) && borrow(p.workers, 1) && borrow(p.memory, file.WorkerBytes) {
		workers++
	}
	return file.Decode(ctx, workers)
}
