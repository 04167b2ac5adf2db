package photo

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/img2web/img2web/internal/blog"
)

// queue takes a turn and ends it at once.
func queue(ctx context.Context, p *Processor, bytes int64, results chan<- error) {
	turn, err := p.takeTurn(ctx, bytes)
	turn.end()
	results <- err
}

func TestUploadsQueueThenAreRefused(t *testing.T) {
	for name, tt := range map[string]struct {
		workers, waiting int
		bytes            int64
	}{"no free worker": {1, 2, 1}, "no free memory": {3, 4, 60}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := NewProcessor(Config{Memory: 100, Workers: tt.workers, Queue: 2})
				first, err := p.takeTurn(t.Context(), tt.bytes)
				if err != nil {
					t.Fatal(err)
				}
				results := make(chan error, tt.waiting)
				cancelled, cancel := context.WithCancel(t.Context())
				go queue(cancelled, p, tt.bytes, results)
				for range tt.waiting - 1 {
					synctest.Wait()
					go queue(t.Context(), p, tt.bytes, results)
				}
				synctest.Wait()

				if _, err := p.takeTurn(t.Context(), tt.bytes); blog.CodeOf(err) != blog.Unavailable || p.Waiting() != tt.waiting {
					t.Errorf("past a full queue: error %v with %d waiting, want unavailable with %d", err, p.Waiting(), tt.waiting)
				}
				cancel()
				if err := <-results; blog.CodeOf(err) != blog.Unavailable || !errors.Is(err, context.Canceled) {
					t.Errorf("after giving up: error %v, want a cancellation", err)
				}
				first.end()
				for range tt.waiting - 1 {
					if err := <-results; err != nil {
						t.Errorf("once there is room: %v", err)
					}
				}
				_, workersFree := p.workers.TryEnter(int64(tt.workers))
				if _, memoryFree := p.memory.TryEnter(100); !workersFree || !memoryFree {
					t.Error("workers or memory were not given back")
				}
			})
		})
	}
}

func TestBackgroundWorkLeavesHalfTheWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const imports = 10
		p := NewProcessor(Config{Workers: 4, Queue: 1})
		finish, results := make(chan struct{}), make(chan error, imports)
		for range imports {
			go func() {
				turn, err := p.takeTurn(InBackground(t.Context()), 1)
				<-finish
				turn.end()
				results <- err
			}()
		}
		synctest.Wait()
		if _, ok := p.workers.TryEnter(3); ok {
			t.Error("background work runs on fewer than two workers")
		}
		if _, ok := p.workers.TryEnter(2); !ok || p.Waiting() != 0 {
			t.Errorf("two workers free: %v, with %d in the uploads' queue", ok, p.Waiting())
		}
		close(finish)
		for range imports {
			if err := <-results; err != nil {
				t.Errorf("background work was shed: %v", err)
			}
		}
	})
}
