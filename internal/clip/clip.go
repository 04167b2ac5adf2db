// Package clip makes a video fit to serve: one upright H.264 and AAC MP4 without
// metadata, and a poster. ffmpeg does the work. docs/images.md has the rules.
package clip

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
)

// Programs are the paths of ffmpeg and ffprobe. They are empty on a site that takes no clips.
type Programs struct{ FFmpeg, FFprobe string }

// Find looks ffmpeg up as a shell would, and ffprobe beside it.
func Find(name string) (Programs, error) {
	ffmpeg, err := exec.LookPath(name)
	if err != nil {
		return Programs{}, err
	}
	if ffmpeg, err = filepath.Abs(ffmpeg); err != nil {
		return Programs{}, err
	}
	ffprobe, err := exec.LookPath(filepath.Join(filepath.Dir(ffmpeg), "ffprobe"))
	if err != nil {
		return Programs{}, err
	}
	return Programs{FFmpeg: ffmpeg, FFprobe: ffprobe}, nil
}

// Config is what a Converter needs.
type Config struct {
	Programs
	// MaxLength is 3 minutes unless set, and MaxBytes 1 GiB.
	MaxLength time.Duration
	MaxBytes  int64
}

// Converter turns uploads into clips. It is safe for concurrent use, and refuses with a blog.Error.
type Converter struct {
	config Config
	// Short runs, and the transcoding that a caller waits for, never wait behind that of the background.
	short, awaited, background *gate.Gate
}

// NewConverter returns a Converter, which needs no closing.
func NewConverter(config Config) *Converter {
	config.MaxLength, config.MaxBytes = cmp.Or(config.MaxLength, 3*time.Minute), cmp.Or(config.MaxBytes, 1<<30)
	open := func(capacity int) *gate.Gate {
		return gate.New(gate.Config{Work: "with other clips", Capacity: int64(capacity), Queue: 64, MaxWait: time.Minute})
	}
	processors := runtime.GOMAXPROCS(0)
	return &Converter{config: config, short: open(max(2, processors)), awaited: open(Transcoders()), background: open(Transcoders())}
}

const maxThreads = 4

// Transcoders is how many clips are transcoded at once in the background.
func Transcoders() int { return max(1, runtime.GOMAXPROCS(0)/(2*maxThreads)) }

// ErrNoFFmpeg refuses every clip on a site without it.
var ErrNoFFmpeg = blog.Errorf(blog.UnsupportedFormat, "this site takes no clips; its admin can install ffmpeg, and start the site again")

// IsOn reports whether the site takes clips.
func (c *Converter) IsOn() bool { return c.config.FFmpeg != "" }

// MaxBytes is the size of the largest upload, and 0 on a site that takes none.
func (c *Converter) MaxBytes() int64 {
	if !c.IsOn() {
		return 0
	}
	return c.config.MaxBytes
}

// CheckSize refuses a clip of so many bytes, if the site would.
func (c *Converter) CheckSize(bytes int64) error {
	if !c.IsOn() {
		return ErrNoFFmpeg
	}
	if bytes > c.config.MaxBytes {
		return blog.Errorf(blog.TooLarge, "the clip is over the limit of %s; shorten it", humanize.IBytes(uint64(c.config.MaxBytes)))
	}
	return nil
}

// lengthGrace admits a clip that its camera shows as just within the limit.
const lengthGrace = time.Second

func (c *Converter) checkLength(length time.Duration) error {
	if length <= c.config.MaxLength+lengthGrace {
		return nil
	}
	seconds := int(c.config.MaxLength.Seconds())
	return blog.Errorf(blog.TooLarge, "the clip is longer than the limit of %s; shorten it", fmt.Sprintf("%d:%02d", seconds/60, seconds%60))
}

type backgroundKey struct{}

// InBackground marks work that no request waits for. It waits for its turn where an upload would be refused.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func (c *Converter) takeTurn(ctx context.Context, isLong bool) (leave func(), _ error) {
	isBackground := ctx.Value(backgroundKey{}) != nil
	switch {
	case isBackground && isLong:
		return c.background.Await(ctx, 1)
	case isBackground:
		return c.short.Await(ctx, 1)
	case isLong:
		return c.awaited.Enter(ctx, 1)
	}
	return c.short.Enter(ctx, 1)
}
