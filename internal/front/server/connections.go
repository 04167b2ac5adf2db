package server

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxConnections = 10_000
	// A connection has this long to send a request before it may be closed to make room.
	idleGrace = time.Second

	// Headers beyond usualHeaderBytes draw on longHeaderBudget, which all connections share.
	usualHeaderBytes = 8 << 10
	longHeaderBudget = 16 << 20
)

// boundedListener bounds the number of connections, and the memory that their
// headers hold. It makes room by closing those that have waited longest for a
// whole request, and never one whose request is being answered.
type boundedListener struct {
	net.Listener
	closed atomic.Bool

	mu   sync.Mutex
	open int
	// waiting has the connections without a whole request, and unfinished those of
	// them that have drawn on the budget. Both have the oldest first.
	waiting, unfinished list.List
	drawn               int64
}

type connection struct {
	net.Conn
	listener *boundedListener
	// While isWaiting, all that is read counts as headerBytes.
	isWaiting   atomic.Bool
	headerBytes atomic.Int64

	// The listener's lock guards the rest.
	waitingSince            time.Time
	inWaiting, inUnfinished *list.Element
	drawn                   int64
	closed                  bool
}

func (l *boundedListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	for !l.takePlace() {
		if l.closed.Load() {
			_ = accepted.Close()
			return nil, net.ErrClosed
		}
		time.Sleep(10 * time.Millisecond)
	}
	return &connection{Conn: &gathering{Conn: accepted}, listener: l}, nil
}

func (l *boundedListener) Close() error {
	l.closed.Store(true)
	return l.Listener.Close()
}

func (l *boundedListener) isEmpty() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open == 0
}

func (l *boundedListener) takePlace() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == maxConnections {
		longest := first(&l.waiting)
		if longest == nil || time.Since(longest.waitingSince) < idleGrace {
			return false
		}
		longest.evict()
	}
	l.open++
	return true
}

// follow is the server's ConnState hook. A connection becomes active once its headers are whole.
func (l *boundedListener) follow(conn net.Conn, state http.ConnState) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	c := conn.(*connection)
	l.mu.Lock()
	defer l.mu.Unlock()
	c.stopWaiting()
	if (state == http.StateNew || state == http.StateIdle) && !c.closed {
		c.repay()
		c.waitingSince, c.inWaiting = time.Now(), l.waiting.PushBack(c)
		c.headerBytes.Store(0)
		c.isWaiting.Store(true)
	}
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.isWaiting.Load() && c.headerBytes.Add(int64(n)) > usualHeaderBytes {
		c.draw(int64(n))
	}
	return n, err
}

// draw takes from the budget until the request is answered, since it holds its headers that long.
func (c *connection) draw(bytes int64) {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.inWaiting == nil {
		return
	}
	if c.inUnfinished == nil {
		c.inUnfinished = l.unfinished.PushBack(c)
	}
	c.drawn, l.drawn = c.drawn+bytes, l.drawn+bytes
	// This ends with c itself at the latest.
	for l.drawn > longHeaderBudget {
		first(&l.unfinished).evict()
	}
}

func (c *connection) Close() error {
	c.listener.mu.Lock()
	c.leave()
	c.listener.mu.Unlock()
	return c.Conn.Close()
}

// The methods below need the listener's lock.

func (c *connection) evict() {
	c.leave()
	_ = c.Conn.Close()
}

func (c *connection) leave() {
	if !c.closed {
		c.closed = true
		c.listener.open--
		c.stopWaiting()
		c.repay()
	}
}

func (c *connection) stopWaiting() {
	c.isWaiting.Store(false)
	if c.inWaiting != nil {
		c.listener.waiting.Remove(c.inWaiting)
	}
	if c.inUnfinished != nil {
		c.listener.unfinished.Remove(c.inUnfinished)
	}
	c.inWaiting, c.inUnfinished = nil, nil
}

func (c *connection) repay() {
	c.listener.drawn -= c.drawn
	c.drawn = 0
}

func first(connections *list.List) *connection {
	if front := connections.Front(); front != nil {
		return front.Value.(*connection)
	}
	return nil
}
