// Package isolate runs the HEIC and AVIF decoders in child processes, which
// are further copies of this program.
//
// Those decoders are C. The system's could crash or corrupt the server.
// The embedded ones are WebAssembly, which the Go runtime cannot interrupt, so
// a garbage collection would stop every request until the decode ended. A
// child can also be cancelled.
package isolate

import (
	"context"
	"errors"
	"image"
	"os"
	"sync/atomic"
)

// decoder names a way to decode.
type decoder string

const (
	systemHEIC   decoder = "system-heic"
	embeddedHEIC decoder = "embedded-heic"
	embeddedAVIF decoder = "embedded-avif"
)

// HEICDecoderVariable is an environment variable. Set to "embedded", it keeps the system's decoder out of use.
const HEICDecoderVariable = "IMG2WEB_HEIC_DECODER"

var (
	errNoSystemDecoder = errors.New("the system has no libde265")
	// systemDecoderMissing is set once a child has looked for it in vain.
	systemDecoderMissing atomic.Bool
)

// DecodeHEVC returns the samples as they were coded, cut to 8 bits: an
// *image.YCbCr in the stream's own range and matrix, or an *image.Gray. The
// system's decoder gives a *DeepImage if there were more bits. Blocks that damage
// kept the decoder from reaching are zero.
//
// An error is a blog.Error if the child could not be run, and otherwise means damage.
func DecodeHEVC(ctx context.Context, img HEVCImage) (image.Image, error) {
	if canLoadSystemDecoder && !systemDecoderMissing.Load() && os.Getenv(HEICDecoderVariable) != "embedded" {
		decoded, err := children.decode(ctx, systemHEIC, request{HEVC: img})
		if err == nil || ctx.Err() != nil {
			return decoded, err
		}
		// Versions of the system's decoder differ in what they read, so the embedded one has the last word.
		if errors.Is(err, errNoSystemDecoder) {
			systemDecoderMissing.Store(true)
		}
	}
	return children.decode(ctx, embeddedHEIC, request{HEVC: img})
}

// DecodeAVIF returns the primary image of a file. Its errors are as for DecodeHEVC.
func DecodeAVIF(ctx context.Context, file []byte) (image.Image, error) {
	return children.decode(ctx, embeddedAVIF, request{AVIF: file})
}
