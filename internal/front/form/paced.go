package form

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// Paced returns a body of at most limit bytes. Reading it fails if the client stalls or trickles.
func Paced(w http.ResponseWriter, r *http.Request, limit int64) (io.Reader, error) {
	if r.ContentLength > limit {
		return nil, describeBodyError(&http.MaxBytesError{Limit: limit})
	}
	return &pacedReader{source: http.MaxBytesReader(w, r.Body, limit), control: http.NewResponseController(w), deadline: time.Now().Add(ReadTimeout)}, nil
}

// pacedReader gives up on a client that stalls or trickles.
type pacedReader struct {
	source   io.Reader
	control  *http.ResponseController
	deadline time.Time
	ended    bool
}

func (p *pacedReader) Read(buffer []byte) (int, error) {
	if p.ended {
		return 0, io.EOF // A deadline set now would cancel the request instead.
	}
	_ = p.control.SetReadDeadline(p.deadline) // If it fails, so will the read.
	n, err := p.source.Read(buffer)
	// Bytes earn time, but a fast start earns no right to trickle later.
	earned := time.Duration(n) * time.Second / minBodyRate
	p.deadline = time.Now().Add(min(time.Until(p.deadline)+earned, ReadTimeout))
	if p.ended = errors.Is(err, io.EOF); p.ended || err == nil {
		return n, err
	}
	return n, describeBodyError(err)
}

func describeBodyError(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return blog.Errorf(blog.TooLarge, "the request's body is over this route's limit of %s", humanize.IBytes(uint64(tooLarge.Limit)))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return blog.Errorf(blog.InvalidParameter, "the request's body arrived too slowly; try again")
	}
	return blog.Errorf(blog.InvalidParameter, "the request's body was cut short; try again")
}
