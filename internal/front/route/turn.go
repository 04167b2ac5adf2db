package route

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/gate"
)

// These count the text that an answer is made of. Markup and escapes can make the answer itself eight times that.
const (
	// smallAnswer is the most that needs no turn.
	smallAnswer = 128 << 10
	// leastTurn allows for a list that is still growing when it takes its turn.
	leastTurn    = 4 << 20
	largeAnswers = 32 << 20
)

// answerGates bound the memory of large answers. One that outgrows its share of turns must also be one of a few that do.
type answerGates struct{ turns, outgrown *gate.Gate }

func newAnswerGates() answerGates {
	open := func(capacity int64) *gate.Gate {
		return gate.New(gate.Config{Work: "sending large answers", Capacity: capacity, Queue: 1024, MaxWait: 10 * time.Second})
	}
	return answerGates{turns: open(largeAnswers), outgrown: open(2)}
}

var errNoTurn = blog.Errorf(blog.Unavailable, "the server is busy sending large answers; try again shortly")

// turn is a read's share of the memory for large answers. It implements budget.Holder.
type turn struct {
	answerGates
	request  context.Context
	response *Response

	mu    sync.Mutex
	bytes int
	// leave is set while the turn is held, which is for so many bytes. leaveOutgrown is set once there are more.
	leave, leaveOutgrown func()
	held                 int64
	// ended lets the page of an error be made without a turn.
	ended bool
}

// Reserve never waits without a turn, since its caller would hold what it has read meanwhile.
// An answer that has begun is a stream, which holds only a batch at a time.
func (t *turn) Reserve(bytes int) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes += bytes
	switch {
	case t.bytes <= smallAnswer || t.ended || t.response.Status != 0:
	case t.leave == nil:
		leave, ok := t.turns.TryEnter(t.weight())
		if !ok {
			return errNoTurn
		}
		t.hold(leave)
	case int64(t.bytes) > t.held && t.leaveOutgrown == nil:
		t.leaveOutgrown, err = t.outgrown.Enter(t.request, 1)
	}
	return err
}

func (t *turn) weight() int64 { return int64(max(t.bytes, leastTurn)) }

func (t *turn) hold(leave func()) {
	stop := t.response.YieldWhen(func() bool { return t.turns.Waiting()+t.outgrown.Waiting() > 0 })
	t.held = t.weight()
	t.leave = func() {
		stop()
		leave()
	}
}

// run calls a handler that only reads. If that finds its answer large and no turn free, run waits for one and calls it again.
func (t *turn) run(handle HandleFunc, r *Request) error {
	defer t.end()
	err := handle(t.response, r)
	if !errors.Is(err, errNoTurn) {
		return err
	}
	if t.leave == nil { // Another of the handler's goroutines may have got one since.
		leave, err := t.turns.Enter(r.Context(), t.weight())
		if err != nil {
			return err
		}
		t.hold(leave)
	}
	t.bytes = 0
	t.response.Header().Del("Link")
	// What the caller may see can have changed during the wait.
	r.Request = r.WithContext(cache.Renew(r.Context()))
	return handle(t.response, r)
}

func (t *turn) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	if t.leave != nil {
		t.leave()
	}
	if t.leaveOutgrown != nil {
		t.leaveOutgrown()
	}
}
