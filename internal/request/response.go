package request

import (
	"net/http"
	"time"
)

// A client has WriteTimeout to take each writeChunk of a response, or it is cut
// off. A deadline for the whole would end long downloads and event streams.
const (
	WriteTimeout = 30 * time.Second
	writeChunk   = 256 << 10
)

// Response is a ResponseWriter that knows what was sent, and that a stalled client cannot hold.
type Response struct {
	http.ResponseWriter
	// Route is the path of the matching route, as declared.
	Route string
	// Status is 0 until something is sent.
	Status int
	Bytes  int64

	extendedAt time.Time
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
	r.extendDeadline()
	r.ResponseWriter.WriteHeader(status)
}

func (r *Response) Write(data []byte) (written int, err error) {
	if r.Status == 0 {
		r.Status = http.StatusOK
	}
	for len(data) > 0 && err == nil {
		r.extendDeadline()
		var n int
		n, err = r.ResponseWriter.Write(data[:min(len(data), writeChunk)])
		data, written = data[n:], written+n
	}
	r.Bytes += int64(written)
	return written, err
}

func (r *Response) extendDeadline() {
	if now := time.Now(); now.Sub(r.extendedAt) > time.Second {
		r.extendedAt = now
		_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(now.Add(WriteTimeout)) // If it fails, so will the write.
	}
}

// Unwrap serves http.ResponseController.
func (r *Response) Unwrap() http.ResponseWriter { return r.ResponseWriter }
