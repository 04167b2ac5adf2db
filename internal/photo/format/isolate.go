package format

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// The WebAssembly decoders run in a child process, a second copy of this
// program. The Go runtime cannot interrupt compiled WebAssembly, so in this
// process a garbage collection would stop every request until the decode
// ended. A child can also be cancelled, and gives its memory back.
const (
	// decoderVariable tells a process that it is such a child, and for which format.
	decoderVariable = "IMG2WEB_CHILD_DECODER"
	decoderTimeout  = 2 * time.Minute
)

var isolatedDecoders = map[string]func(io.Reader) (image.Image, error){"avif": decodeAVIF, "heic": decodeHEIC}

// A child is diverted here, before main, so that every program that links
// this package can serve as one, tests included.
func init() {
	for _, img := range []image.Image{
		&image.YCbCr{}, &image.Gray{}, &image.RGBA{}, &image.NRGBA{}, &image.RGBA64{},
	} {
		gob.Register(img)
	}
	decode, isChild := isolatedDecoders[os.Getenv(decoderVariable)]
	if !isChild {
		return
	}
	reply := gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // A decoder may print.
	img, err := decode(os.Stdin)
	if err == nil {
		err = reply.Encode(&img)
	}
	if err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// decodeIsolated runs one of isolatedDecoders, which ends with ctx.
func decodeIsolated(ctx context.Context, decoder string, file []byte) (image.Image, error) {
	const part = "the image decoder"
	program, err := os.Executable()
	if err != nil {
		return nil, blog.Outage(part, err)
	}
	ctx, cancel := context.WithTimeout(ctx, decoderTimeout)
	defer cancel()
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, program) //nolint:gosec // The program is this one.
	child.Env = append(os.Environ(), decoderVariable+"="+decoder)
	child.Stdin, child.Stderr = bytes.NewReader(file), &complaint
	reply, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, blog.Outage(part, err)
	}

	var img image.Image
	replyErr := gob.NewDecoder(reply).Decode(&img)
	switch err := child.Wait(); {
	case err == nil:
		return img, blog.Outage(part, replyErr)
	case ctx.Err() != nil || !child.ProcessState.Exited():
		return nil, blog.Outage(part, errors.Join(ctx.Err(), err))
	default:
		return nil, fmt.Errorf("%w: %.200s", err, complaint.Bytes())
	}
}
