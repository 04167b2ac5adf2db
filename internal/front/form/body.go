package form

import (
	"cmp"
	"net/http"
	"runtime"
	"time"

	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/platform/gate"
)

const (
	// MaxUploadBody bounds a request with images, apart from its clips.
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
	clips *clip.Converter
	// Clips have room of their own on the disk, and so never keep a picture out.
	bodyRoom, clipRoom room
	turns              *gate.Gate
}

// NewReader returns a Reader that holds at most memory bytes of bodies.
func NewReader(memory int64, clips *clip.Converter) *Reader {
	return &Reader{
		clips:    clips,
		bodyRoom: room{most: max(4*memory, 2*MaxUploadBody)},
		clipRoom: room{most: 4 * clips.MaxBytes()},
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
	// Media is an Upload that may have clips, which stay on the disk.
	Media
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
func (rd *Reader) Read(w http.ResponseWriter, r *http.Request, spec Spec) (params Params, err error) {
	sent := body{contentType: r.Header.Get("Content-Type")}
	if spec.Nested {
		sent.contentType = cmp.Or(sent.contentType, urlEncodedType)
	}
	if r.ContentLength != 0 && spec.Body != Streamed {
		in := receiver{Reader: rd, takes: spec.Body, to: &params, body: &sent, spool: spool{room: &rd.bodyRoom}}
		if err := in.receive(w, r); err != nil {
			return params, err
		}
	}
	err = params.parse(r.URL.RawQuery, sent, spec)
	return params, err
}
