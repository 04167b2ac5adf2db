package testenv

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Link relays TCP to a server, and can be cut as a network can.
type Link struct {
	Address string

	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

// NewLink relays to target until the test ends.
func NewLink(t testing.TB, target string) *Link {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Check(t, err)
	link := &Link{Address: listener.Addr().String()}
	t.Cleanup(func() {
		listener.Close()
		link.SetCut(true)
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
			if err != nil {
				client.Close()
				continue
			}
			link.relay(client, server)
			link.relay(server, client)
		}
	}()
	return link
}

func (l *Link) relay(from, to net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut {
		to.Close()
		return
	}
	l.open = append(l.open, to)
	go func() {
		_, _ = io.Copy(to, from)
		to.Close()
	}()
}

// SetCut drops all connections and refuses new ones, or mends the link.
func (l *Link) SetCut(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut = cut; cut {
		for _, connection := range l.open {
			connection.Close()
		}
		l.open = nil
	}
}
