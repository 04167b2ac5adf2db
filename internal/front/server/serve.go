package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/img2web/img2web/internal/front/form"
)

const (
	maxConnections = 10_000
	// maxHeaderBytes has room for a small image in the query.
	maxHeaderBytes = 512 << 10
	headerTimeout  = 10 * time.Second
	// idleTimeout is longer than nginx's, so that it never reuses a connection as this end closes it.
	idleTimeout  = 75 * time.Second
	drainTimeout = 25 * time.Second
)

// partingGrace is how long an idle connection may still bring a request, once the server is stopping.
// A proxy cannot repeat a POST that it sent just as the connection closed.
var partingGrace = time.Second

// Serve answers on listener until ctx ends, and then lets the requests in
// flight finish. It speaks TLS if it has a configuration for that.
func Serve(ctx context.Context, listener net.Listener, secure *tls.Config, handler http.Handler, log *slog.Logger) error {
	bounded := &meteredListener{Listener: netutil.LimitListener(listener, maxConnections)}
	server := &http.Server{
		Handler:           closingAfter(ctx, handler),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		// Package route moves this on, and sets write deadlines, while a client keeps up.
		ReadTimeout: form.ReadTimeout,
		IdleTimeout: idleTimeout,
		// HTTP/2 sets aside a frame's whole length as soon as it is announced, by default up to 1 MiB.
		HTTP2:    &http.HTTP2Config{MaxReadFrameSize: 16 << 10},
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	open := trackConnections(server)
	failed := make(chan error, 1)
	go func() {
		if secure != nil {
			server.TLSConfig = secure
			failed <- server.ServeTLS(bounded, "", "")
		} else {
			failed <- server.Serve(bounded)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	_ = bounded.Close() // It fails only if serving has failed too.
	<-failed
	for began := time.Now(); open.Load() > 0 && time.Since(began) < partingGrace; {
		time.Sleep(10 * time.Millisecond)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	log.Warn("cutting off requests that outlasted the drain")
	return server.Close()
}

// trackConnections returns the number that are open. When the last place is taken, it closes the idle ones.
func trackConnections(server *http.Server) *atomic.Int64 {
	var open atomic.Int64
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if secure, ok := conn.(*tls.Conn); ok {
			conn = secure.NetConn()
		}
		conn.(*meteredConn).enter(state)
		if state == http.StateClosed {
			open.Add(-1)
		}
		if state == http.StateNew && open.Add(1) == maxConnections {
			server.SetKeepAlivesEnabled(false)
			server.SetKeepAlivesEnabled(true)
		}
	}
	return &open
}

// closingAfter makes each answer the last on its connection, once ctx has ended.
func closingAfter(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
