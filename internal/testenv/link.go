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

	mu  sync.Mutex
	cut bool
	// silence is held while the link carries nothing.
	silence sync.RWMutex
	open    []net.Conn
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
		_, _ = io.Copy(unlessSilent{to, l}, from)
		to.Close()
	}()
}

type unlessSilent struct {
	io.Writer
	link *Link
}

func (w unlessSilent) Write(data []byte) (int, error) {
	w.link.silence.RLock()
	defer w.link.silence.RUnlock()
	return w.Writer.Write(data)
}

// Silence holds all traffic back until mend is called. As when packets are dropped, neither end is told.
func (l *Link) Silence() (mend func()) {
	l.silence.Lock()
	return sync.OnceFunc(l.silence.Unlock)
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
