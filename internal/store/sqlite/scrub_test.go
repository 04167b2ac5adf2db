package sqlite

import (
	"context"
	"sync"
	"testing"
)

func TestCompactOutlastsAServersCheckpoints(t *testing.T) {
	dir := t.TempDir()
	open := func() *Store {
		s, err := Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close() })
		return s
	}
	server, command := open(), open()
	ctx, stop := context.WithCancel(t.Context())
	var scrubbing sync.WaitGroup
	defer scrubbing.Wait()
	defer stop()
	scrubbing.Go(func() {
		for ctx.Err() == nil {
			_ = server.scrub(ctx) // It may find the log in use too.
		}
	})
	for range 5 {
		if err := command.Compact(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}
