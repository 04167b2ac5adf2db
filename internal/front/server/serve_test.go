package server

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"time"
)

func TestAnIdleConnectionIsAnsweredOnceMoreWhileTheServerStops(t *testing.T) {
	usual := partingGrace
	partingGrace = time.Hour
	defer func() { partingGrace = usual }()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error, 1)
	go func() {
		stopped <- Serve(ctx, listener, nil, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), slog.New(slog.DiscardHandler))
	}()
	dial := func() (net.Conn, error) {
		return new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	}
	conn, err := dial()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	post := func(wantLast bool) {
		t.Helper()
		_, _ = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 0\r\n\r\n") // Reading fails too.
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		if answer.StatusCode != http.StatusOK || answer.Close != wantLast {
			t.Fatalf("got %s, and the last on its connection: %t", answer.Status, answer.Close)
		}
	}

	post(false)
	stop()
	for another, err := dial(); err == nil; another, err = dial() {
		another.Close()
	}
	post(true)
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
