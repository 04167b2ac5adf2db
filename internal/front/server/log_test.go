package server

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// writes keeps each write apart.
type writes chan string

func (w writes) Write(data []byte) (int, error) {
	w <- string(data)
	return len(data), nil
}

func awaitBatch() {
	time.Sleep(batchDelay)
	synctest.Wait()
}

func TestRequestsAreLoggedInOrderInBatchesOfWholeLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests = 200
		out := make(writes, requests)
		log := NewLog(out, LogConfig{Text: true})
		for n := range requests {
			log.Info(requestMessage, "n", n)
		}
		awaitBatch()
		if len(out) > requests/10 {
			t.Errorf("%d lines took %d writes", requests, len(out))
		}
		logged := 0
		for len(out) > 0 {
			written := <-out
			if len(written) > batchBytes {
				t.Errorf("one write has %d bytes", len(written))
			}
			for line := range strings.Lines(written) {
				if !strings.HasPrefix(line, "time=") || !strings.HasSuffix(line, fmt.Sprintf(" n=%d\n", logged)) {
					t.Fatalf("line %d is %q", logged, line)
				}
				logged++
			}
		}
		if logged != requests {
			t.Errorf("%d of %d requests were logged", logged, requests)
		}
	})
}

func TestAnyOtherLineIsWrittenAtOnceAfterThoseWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := make(writes, 2)
		log := NewLog(out, LogConfig{})
		log.Info(requestMessage)
		log.With("part", "store").Info("stopped")
		if len(out) != 1 {
			t.Fatalf("there were %d writes, want 1", len(out))
		}
		if first, second, _ := strings.Cut(<-out, "\n"); !strings.Contains(first, `"msg":"request"`) || !strings.Contains(second, `"msg":"stopped"`) {
			t.Errorf("the lines are %q and %q", first, second)
		}
	})
}

// fullOnce refuses its first write.
type fullOnce struct {
	writes
	hasRoom bool
}

func (f *fullOnce) Write(data []byte) (int, error) {
	if !f.hasRoom {
		f.hasRoom = true
		return 0, syscall.ENOSPC
	}
	return f.writes.Write(data)
}

func TestTheLogGoesOnAfterAFailedWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := &fullOnce{writes: make(writes, 2)}
		log := NewLog(out, LogConfig{})
		for _, path := range []string{"/lost", "/kept"} {
			log.Info(requestMessage, "path", path)
			awaitBatch()
		}
		if len(out.writes) != 1 || !strings.Contains(<-out.writes, "/kept") {
			t.Error("the line after the failed write is missing")
		}
	})
}
