package route

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// A client has WriteTimeout to take each writeChunk of a response, or it is cut
// off. A deadline for the whole would end long downloads and event streams.
const (
	WriteTimeout = 30 * time.Second
	writeChunk   = 64 << 10
	// crowdedTimeout replaces WriteTimeout while others wait for what the response holds.
	crowdedTimeout = time.Second
)

// Response is a ResponseWriter that knows what was sent, and that a stalled client cannot hold.
type Response struct {
	http.ResponseWriter
	// Route is the path of the matching route, as declared.
	Route string
	// Caller is whom the request was admitted as, if anyone.
	Caller blog.User
	// Status is 0 until something is sent.
	Status int
	Bytes  int64

	extendedAt time.Time
	// writingSince is in Unix nanoseconds, and 0 between writes.
	writingSince atomic.Int64
}

// Observe returns w as a Response.
func Observe(w http.ResponseWriter) *Response {
	if response, ok := w.(*Response); ok {
		return response
	}
	return &Response{ResponseWriter: w}
}

// WriteHeader implements http.ResponseWriter.
func (r *Response) WriteHeader(status int) {
	if r.Status == 0 {
		r.Status = status
	}
	r.extendDeadline(time.Now())
	r.ResponseWriter.WriteHeader(status)
}

func (r *Response) Write(data []byte) (written int, err error) {
	if r.Status == 0 {
		r.Status = http.StatusOK
	}
	for len(data) > 0 && err == nil {
		now := time.Now()
		r.extendDeadline(now)
		r.writingSince.Store(now.UnixNano())
		var n int
		n, err = r.ResponseWriter.Write(data[:min(len(data), writeChunk)])
		data, written = data[n:], written+n
	}
	r.writingSince.Store(0)
	r.Bytes += int64(written)
	return written, err
}

// WriteAll writes each part in turn.
func (r *Response) WriteAll(parts ...[]byte) error {
	for _, part := range parts {
		if _, err := r.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// WriteWhole sends 200 and all of the body, with its length.
func (r *Response) WriteWhole(parts ...[]byte) error {
	length := 0
	for _, part := range parts {
		length += len(part)
	}
	r.Header().Set("Content-Length", strconv.Itoa(length))
	return r.WriteAll(parts...)
}

func (r *Response) extendDeadline(now time.Time) {
	if now.Sub(r.extendedAt) > time.Second {
		r.extendedAt = now
		_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(now.Add(WriteTimeout)) // If it fails, so will the write.
	}
}

// YieldWhen cuts a stalled client off early if crowded reports that others are
// waiting for the memory that its response holds. Call stop before the handler returns.
func (r *Response) YieldWhen(crowded func() bool) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	watch := time.AfterFunc(crowdedTimeout, func() {
		defer close(stopped)
		for ticks := time.Tick(crowdedTimeout / 4); ; {
			if since := r.writingSince.Load(); since != 0 && time.Since(time.Unix(0, since)) > crowdedTimeout && crowded() {
				_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now()) // If it fails, so has the write.
			}
			select {
			case <-ticks:
			case <-done:
				return
			}
		}
	})
	return func() {
		if close(done); !watch.Stop() {
			<-stopped
		}
	}
}

// Unwrap serves http.ResponseController.
func (r *Response) Unwrap() http.ResponseWriter { return r.ResponseWriter }
