package form

import (
	"errors"
	"io"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
)

const (
	// MaxUploadBody bounds a request with images.
	MaxUploadBody = 128 << 20
	maxOtherBody  = 256 << 10
	// A larger body goes to a temporary file, so that a slow client holds no memory.
	maxUnspooledBody = 32 << 10
	// parsingFactor is how many copies of a body exist while it is parsed.
	parsingFactor = 3

	// ReadTimeout is how long a body may pause, or lag behind minBodyRate.
	ReadTimeout = 20 * time.Second
	minBodyRate = 4 << 10 // bytes a second
)

// Reader reads request bodies in two stages: to disk as fast as each client
// sends, and then into memory a few at a time.
type Reader struct {
	spooled    atomic.Int64
	maxSpooled int64
	turns      *gate.Gate
}

// NewReader returns a Reader that holds at most memory bytes of bodies.
func NewReader(memory int64) *Reader {
	return &Reader{
		maxSpooled: max(4*memory, 2*MaxUploadBody),
		turns: gate.New(gate.Config{
			Work: "with other uploads",
			// More in memory than the processors can decode would only wait there.
			Capacity: min(memory, int64(runtime.GOMAXPROCS(0))*16<<20),
			Queue:    256,
			MaxWait:  time.Minute,
		}),
	}
}

// Waiting is how many uploads are queued for their turn to be read.
func (rd *Reader) Waiting() int { return rd.turns.Waiting() }

// Body is what a route takes in a request's body.
type Body int

const (
	// Fields is a few short parameters.
	Fields Body = iota
	// Upload is parameters that may be images.
	Upload
	// Streamed is left for the handler, which reads it through Paced. The parameters are the query's.
	Streamed
)

// Spec is how a route takes its parameters.
type Spec struct {
	Body Body
	// Lists names the parameters that may have several values, besides images and alt texts.
	Lists []string
	// Nested is for clients that are used to Rails. Any parameter may repeat, the body overrules
	// the query, and JSON's objects are read as a[b] and, in an array, as a[0][b].
	Nested bool
}

// Read returns a request's parameters, which must be released even after an error.
func (rd *Reader) Read(w http.ResponseWriter, r *http.Request, spec Spec) (Params, error) {
	body, release, err := rd.read(w, r, spec.Body)
	params := Params{leave: release}
	if err != nil {
		return params, err
	}
	err = params.parse(r.URL.RawQuery, r.Header.Get("Content-Type"), body, spec)
	return params, err
}

// Paced returns a body of at most limit bytes. Reading it fails if the client stalls or trickles.
func Paced(w http.ResponseWriter, r *http.Request, limit int64) (io.Reader, error) {
	if r.ContentLength > limit {
		return nil, describeBodyError(&http.MaxBytesError{Limit: limit})
	}
	return &pacedReader{source: http.MaxBytesReader(w, r.Body, limit), control: http.NewResponseController(w), deadline: time.Now().Add(ReadTimeout)}, nil
}

// read returns the body. Its memory is accounted for until release, which may be nil, is called.
func (rd *Reader) read(w http.ResponseWriter, r *http.Request, takes Body) (body []byte, release func(), err error) {
	if r.ContentLength == 0 || takes == Streamed {
		return nil, nil, nil
	}
	limit := int64(maxOtherBody)
	if takes == Upload {
		limit = MaxUploadBody
	}
	source, err := Paced(w, r, limit)
	if err != nil {
		return nil, nil, err
	}
	head, err := io.ReadAll(io.LimitReader(source, maxUnspooledBody))
	if err != nil {
		return head, nil, err
	}
	if len(head) < maxUnspooledBody {
		return head, nil, nil
	}
	spool, err := rd.newSpool()
	if err != nil {
		return nil, nil, err
	}
	defer spool.discard()
	if _, err := io.Copy(spool, source); err != nil {
		return nil, nil, err
	}
	size := int64(len(head)) + spool.size
	if release, err = rd.turns.Enter(r.Context(), parsingFactor*size); err != nil {
		return nil, nil, err
	}
	body = make([]byte, size)
	_, err = spool.file.ReadAt(body[copy(body, head):], 0)
	return body, release, spoolError(err)
}

type spool struct {
	reader *Reader
	file   *os.File
	size   int64
}

func (rd *Reader) newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "img2web-upload-")
	if err != nil {
		return nil, spoolError(err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	return &spool{reader: rd, file: file}, nil
}

func (s *spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	if s.reader.spooled.Add(int64(len(data))) > s.reader.maxSpooled {
		return 0, blog.Errorf(blog.Unavailable, "the server is busy with other uploads; try again shortly")
	}
	n, err := s.file.Write(data)
	return n, spoolError(err)
}

func (s *spool) discard() {
	s.reader.spooled.Add(-s.size)
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func spoolError(err error) error { return blog.Outage("the server's temporary folder", err) }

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
