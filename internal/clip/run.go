package clip

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// shortRun bounds all but transcoding.
	shortRun = 2 * time.Minute
	// memoryBytes has room for 8K, where the system can set a limit.
	memoryBytes = 2 << 30
)

// run is one child process.
type run struct {
	program string
	args    []string
	// transcoding is how long it may take at the lowest priority. It is 0 for a short run.
	transcoding time.Duration
	// read is given what the program prints.
	read func(*bufio.Reader) error
}

func (c *Converter) run(ctx context.Context, r run) error {
	leave, err := c.takeTurn(ctx, r.transcoding > 0)
	if err != nil {
		return err
	}
	defer leave()
	bounded, cancel := context.WithTimeout(ctx, shortRun+r.transcoding)
	defer cancel()
	var log tail
	child := exec.CommandContext(bounded, r.program, append([]string{"-hide_banner", "-loglevel", "warning"}, r.args...)...) //nolint:gosec // The operator chose the program, and no argument is a user's text.
	child.Stderr, child.SysProcAttr = &log, dieWithParent()
	output, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return blog.Outage("ffmpeg", err)
	}
	confine(child.Process.Pid, r.transcoding > 0)
	const mostOutput = 16 << 20
	unreadable := r.read(bufio.NewReader(io.LimitReader(output, mostOutput)))
	_ = output.Close() // A child that has more to print then ends.
	failure := errors.Join(child.Wait(), unreadable)
	switch {
	case ctx.Err() != nil:
		return blog.Outage("ffmpeg", ctx.Err())
	case bounded.Err() != nil:
		return blog.Errorf(blog.TooLarge, "the clip took too long to convert; shorten it or scale it down")
	}
	return explain(failure, log)
}

var (
	// ffmpeg takes the end of a file that is cut short for the end of the clip, and only says so.
	cutShort   = regexp.MustCompile(`partial file|File ended prematurely|Packet corrupt|moov atom not found`)
	incomplete = regexp.MustCompile(`Unknown encoder|No such filter`)
	outgrown   = regexp.MustCompile(`Cannot allocate memory|malloc of size|signal: killed`)
	enormous   = regexp.MustCompile(`exceeds specified max pixel count`)
	unlisted   = regexp.MustCompile(`Codec \(\w+\) not on whitelist`)
	diskFull   = regexp.MustCompile(`No space left on device`)
)

func explain(failure error, log tail) error {
	cause := fmt.Errorf("%v: %q", failure, log) //nolint:errorlint // failure may be nil.
	switch said := cause.Error(); {
	case cutShort.MatchString(said):
		return blog.Causef(cause, blog.DamagedImage, "the clip is cut short; save a fresh copy and upload that")
	case enormous.MatchString(said):
		return errEnormous
	case failure == nil:
		return nil
	case unlisted.MatchString(said):
		return errCoding
	case diskFull.MatchString(said):
		return diskError(cause)
	case incomplete.MatchString(said):
		return blog.Causef(cause, blog.UnsupportedFormat, "this site cannot convert the clip; its admin can install an ffmpeg that has libx264 and libzimg")
	case outgrown.MatchString(said):
		return blog.Causef(cause, blog.TooLarge, "the clip needs too much memory to convert; scale it down")
	}
	return blog.Recode(errUnreadable, blog.DamagedImage, cause)
}

// tail keeps the end of a log.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const mostBytes = 4 << 10
	*t = append(*t, text...)
	*t = (*t)[max(0, len(*t)-mostBytes):]
	return len(text), nil
}
