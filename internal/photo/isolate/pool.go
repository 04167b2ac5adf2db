package isolate

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// children serves the whole process. Its callers bound how many decode at once.
var children = &pool{maxIdle: 5 * time.Minute}

// pool keeps children between pictures, since one takes half a second to compile an embedded decoder.
type pool struct {
	maxIdle time.Duration

	mu   sync.Mutex
	idle []*child
}

func (p *pool) decode(ctx context.Context, d decoder, r request) (image.Image, error) {
	if err := ctx.Err(); err != nil {
		return nil, blog.Outage(part, err)
	}
	answer, err := p.ask(ctx, d, r)
	switch {
	case err != nil:
		return nil, err
	case answer.NoSystemDecoder:
		return nil, errNoSystemDecoder
	case answer.Image == nil:
		return nil, errors.New(answer.Error)
	}
	return answer.Image, nil
}

func (p *pool) ask(ctx context.Context, d decoder, r request) (answer reply, err error) {
	c := p.take(func(c *child) bool { return c.decoder == d })
	if c != nil {
		answer, err = c.ask(ctx, r)
	}
	// A child may have died while idle, which is no fault of this picture.
	if c == nil || err != nil && ctx.Err() == nil {
		if c, err = startChild(d); err == nil {
			answer, err = c.ask(ctx, r)
		}
	}
	switch {
	case err != nil:
	case answer.Reusable:
		p.keep(c)
	default:
		c.stop()
	}
	return answer, err
}

// take removes the child that was last in use, of those wanted, so that spare ones expire.
func (p *pool) take(wanted func(*child) bool) *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, c := range slices.Backward(p.idle) {
		if wanted(c) {
			p.idle = slices.Delete(p.idle, i, i+1)
			c.expiry.Stop()
			return c
		}
	}
	return nil
}

func (p *pool) keep(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
	c.expiry = time.AfterFunc(p.maxIdle, func() {
		if p.take(func(idle *child) bool { return idle == c }) != nil {
			c.stop()
		}
	})
}
