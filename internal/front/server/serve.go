package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/front/form"
)

const (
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
// flight finish. It speaks TLS if it has a certificate.
func Serve(ctx context.Context, listener net.Listener, certificate *Certificate, handler http.Handler, log *slog.Logger) error {
	bounded := &boundedListener{Listener: listener}
	server := &http.Server{
		Handler:           closingAfter(ctx, handler),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		// Package route moves this on, and sets write deadlines, while a client keeps up.
		ReadTimeout: form.ReadTimeout,
		IdleTimeout: idleTimeout,
		ConnState:   bounded.follow,
		ConnContext: withGatherer,
		// HTTP/2 sets aside a frame's whole length as soon as it is announced, by default up to 1 MiB.
		HTTP2:    &http.HTTP2Config{MaxReadFrameSize: 16 << 10},
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	failed := make(chan error, 1)
	go func() {
		if certificate != nil {
			server.TLSConfig = certificate.tlsConfig()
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
	for began := time.Now(); !bounded.isEmpty() && time.Since(began) < partingGrace; {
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

// closingAfter makes each answer the last on its connection, once ctx has ended.
func closingAfter(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
