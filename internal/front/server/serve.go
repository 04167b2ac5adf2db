package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"github.com/img2web/img2web/internal/front/route"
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

// Serve answers on listener until ctx ends, and then lets the requests in
// flight finish. It speaks TLS if secure is set.
func Serve(ctx context.Context, listener net.Listener, secure *tls.Config, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         secure,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		// Package request moves this on, and sets write deadlines, while a client keeps up.
		ReadTimeout: route.ReadTimeout,
		IdleTimeout: idleTimeout,
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	listener = netutil.LimitListener(listener, maxConnections)
	failed := make(chan error, 1)
	go func() {
		if secure != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	log.Warn("cutting off requests that outlasted the drain")
	return server.Close()
}
