package server

import (
	"context"
	"net"
	"net/http"
	"sync"

	"github.com/img2web/img2web/internal/front/route"
)

// gatherBytes is the most that is held back: twice net/http's own buffer.
const gatherBytes = 8 << 10

var gatherBuffers = sync.Pool{New: func() any { return new([gatherBytes]byte) }}

// gathering makes a connection a route.Gatherer. Without TLS, HTTP/1 writes from one goroutine at a time.
type gathering struct {
	net.Conn
	// held is nil except between Gather and Flush.
	held []byte
}

func (g *gathering) Gather() { g.held = gatherBuffers.Get().(*[gatherBytes]byte)[:0] }

func (g *gathering) Write(data []byte) (int, error) {
	if len(g.held)+len(data) <= cap(g.held) {
		g.held = append(g.held, data...)
		return len(data), nil
	}
	if len(g.held) == 0 {
		return g.Conn.Write(data)
	}
	written, err := (&net.Buffers{g.held, data}).WriteTo(g.Conn)
	written, g.held = written-int64(len(g.held)), g.held[:0]
	return int(max(written, 0)), err
}

func (g *gathering) Flush() (err error) {
	if len(g.held) > 0 {
		_, err = g.Conn.Write(g.held)
	}
	gatherBuffers.Put((*[gatherBytes]byte)(g.held[:gatherBytes]))
	g.held = nil
	return err
}

type gathererKey struct{}

// withGatherer is the server's ConnContext hook.
func withGatherer(ctx context.Context, conn net.Conn) context.Context {
	if plain, ok := conn.(*connection); ok {
		return context.WithValue(ctx, gathererKey{}, plain.Conn)
	}
	return ctx
}

func gathererOf(r *http.Request) route.Gatherer {
	gatherer, _ := r.Context().Value(gathererKey{}).(route.Gatherer)
	return gatherer
}
