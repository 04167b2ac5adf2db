package isolate

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"image"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/gen2brain/avif"
)

// childVariable tells a process that it is a child, and with which decoder.
const childVariable = "IMG2WEB_CHILD_DECODER"

// A child reads requests from its standard input, and answers each on its standard output.
type (
	request struct {
		HEVC HEVCImage
		AVIF []byte
	}
	reply struct {
		Image           image.Image
		Error           string
		NoSystemDecoder bool
		// Reusable says that the child can be given another request.
		Reusable bool
	}
)

// A child is diverted here, before main, so that every program that links
// this package can serve as one, tests included.
func init() {
	for _, img := range []image.Image{&image.YCbCr{}, &DeepImage{}, &image.Gray{}, &image.RGBA{}, &image.NRGBA{}, &image.RGBA64{}} {
		gob.Register(img)
	}
	if name := os.Getenv(childVariable); name != "" {
		serve(decoder(name))
		os.Exit(0)
	}
}

// serve returns when the parent closes the pipe, or dies.
func serve(d decoder) {
	// A terminal or a service manager signals the children too, while the server finishes its uploads.
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	in, out := bufio.NewReader(os.Stdin), os.Stdout
	os.Stdout = os.Stderr // A decoder may print.
	// Once the tiles stop coming, the memory that they took goes back to the system.
	const pause = 200 * time.Millisecond
	tidy := time.AfterFunc(pause, debug.FreeOSMemory)
	for {
		// Each message is a stream of its own, since a stream keeps a buffer as long as its longest message.
		var r request
		if gob.NewDecoder(in).Decode(&r) != nil {
			return
		}
		tidy.Stop()
		if gob.NewEncoder(out).Encode(d.answer(r)) != nil {
			return
		}
		tidy.Reset(pause)
	}
}

func (d decoder) answer(r request) (answer reply) {
	var err error
	// The two Go modules prefer a development copy of their library if they find one, and then leak each image.
	switch d {
	case systemHEIC:
		answer.Image, err = decodeWithSystem(r.HEVC)
		answer.Reusable = true
	case embeddedHEIC:
		answer.Image, err = decodeWithEmbedded(r.HEVC)
		answer.Reusable = heicIsWebAssembly()
	case embeddedAVIF:
		answer.Image, err = decodeAVIF(r.AVIF)
		answer.Reusable = avif.Dynamic() != nil
	}
	if err != nil {
		return reply{Error: err.Error(), NoSystemDecoder: errors.Is(err, errNoSystemDecoder)}
	}
	return answer
}

func decodeAVIF(file []byte) (image.Image, error) {
	all, err := avif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	// Corrupt data gives a blank picture and no error. The one sign of
	// success is that a still has been given its duration of a second.
	if len(all.Image) != 1 || all.Delay[0] != 1 {
		return nil, errors.New("the coded data is corrupt")
	}
	return all.Image[0], nil
}
