package gate_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
)

func TestGateQueuesThenSheds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gate.New(gate.Config{Work: "testing", Capacity: 10, Queue: 1, MaxWait: time.Second})
		enter := func(weight int64) <-chan error {
			result := make(chan error, 1)
			go func() {
				_, err := g.Enter(t.Context(), weight)
				result <- err
			}()
			synctest.Wait()
			return result
		}
		leave, err := g.Enter(t.Context(), 99)
		if err != nil {
			t.Fatalf("work heavier than the gate must run alone: %v", err)
		}
		queued, began := enter(6), time.Now()
		if err := <-enter(1); blog.CodeOf(err) != blog.Unavailable || time.Since(began) != 0 || g.Waiting() != 1 {
			t.Errorf("past the queue: %v after %v", err, time.Since(began))
		}
		leave()
		if err := <-queued; err != nil {
			t.Errorf("queued: %v", err)
		}
		if err := <-enter(6); blog.CodeOf(err) != blog.Unavailable || time.Since(began) != time.Second {
			t.Errorf("past MaxWait: %v after %v", err, time.Since(began))
		}
	})
}

func TestAwaitIsNeverShed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gate.New(gate.Config{Work: "testing", Capacity: 1, MaxWait: time.Second})
		leave, _ := g.TryEnter(1)
		if _, ok := g.TryEnter(1); ok {
			t.Error("a full gate was entered")
		}
		time.AfterFunc(time.Hour, leave)
		began := time.Now()
		if _, err := g.Await(t.Context(), 1); err != nil || time.Since(began) != time.Hour {
			t.Errorf("error %v after %v, want entry after an hour", err, time.Since(began))
		}
	})
}
