package server

import (
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

// net/http bounds the headers of one request, and not of all. Without a shared budget, 10,000
// unfinished ones could hold 5 GB: see TestUnfinishedHeadersAreBoundedInAll.
const (
	usualHeaderBytes = 8 << 10
	longHeaderBudget = 16 << 20
)

var errLongHeaders = errors.New("too many connections are sending long headers")

// meteredListener makes its connections pay for headers beyond usualHeaderBytes from one budget.
type meteredListener struct {
	net.Listener
	spent atomic.Int64
}

func (l *meteredListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &meteredConn{Conn: accepted, listener: l}, nil
}

type meteredConn struct {
	net.Conn
	listener *meteredListener
	// answering is set from when a request's headers are whole until it has been answered.
	answering          atomic.Bool
	headerBytes, spent atomic.Int64
}

func (c *meteredConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.answering.Load() || c.headerBytes.Add(int64(n)) <= usualHeaderBytes {
		return n, err
	}
	c.spent.Add(int64(n))
	if c.listener.spent.Add(int64(n)) > longHeaderBudget {
		c.refund()
		return 0, errors.Join(errLongHeaders, c.Close())
	}
	return n, err
}

// enter gives back what a request's headers cost once it has ended, since it holds them that long.
func (c *meteredConn) enter(state http.ConnState) {
	c.answering.Store(state == http.StateActive)
	if state != http.StateActive {
		c.headerBytes.Store(0)
		c.refund()
	}
}

func (c *meteredConn) refund() { c.listener.spent.Add(-c.spent.Swap(0)) }
