package photo

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/img2web/img2web/internal/blog"
)

func TestGateQueuesThenRefuses(t *testing.T) {
	for name, tt := range map[string]struct {
		workers int
		need    int64
	}{"no free worker": {1, 1}, "no free memory": {8, 60}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := NewProcessor(Config{Memory: 100, Workers: tt.workers, Queue: 2})
				leave, err := p.gate.enter(t.Context(), tt.need)
				if err != nil {
					t.Fatal(err)
				}
				results := make(chan error, 2)
				queue := func(ctx context.Context) {
					leave, err := p.gate.enter(ctx, tt.need)
					if err == nil {
						leave()
					}
					results <- err
				}
				impatient, giveUp := context.WithCancel(t.Context())
				go queue(impatient)
				go queue(t.Context())
				synctest.Wait()

				if _, err := p.gate.enter(t.Context(), tt.need); blog.CodeOf(err) != blog.Unavailable || p.Waiting() != 2 {
					t.Errorf("past a full queue: error %v with %d waiting, want unavailable with 2", err, p.Waiting())
				}
				giveUp()
				if err := <-results; blog.CodeOf(err) != blog.Unavailable || !errors.Is(err, context.Canceled) {
					t.Errorf("after giving up: error %v, want a cancellation", err)
				}
				leave()
				if err := <-results; err != nil || p.Waiting() != 0 {
					t.Errorf("once there is room: error %v with %d waiting", err, p.Waiting())
				}
				if !p.gate.workers.TryAcquire(int64(tt.workers)) || !p.gate.memory.TryAcquire(100) {
					t.Error("workers or memory were not given back")
				}
			})
		})
	}
}
