//go:build !race && !noheic

package isolate

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// stillHEVC returns the picture in a fixture, whose media data begins with it.
func stillHEVC(t *testing.T) request {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("..", "testdata", "still.heic"))
	if err != nil {
		t.Fatal(err)
	}
	config, slice := bytes.Index(file, []byte("hvcC")), bytes.Index(file, []byte("\x28\x01\xaf"))
	img := HEVCImage{Size: image.Pt(128, 96), Config: [22]byte(file[config+4:])}
	// Three arrays follow the fixed fields, each of one parameter set.
	for rest := file[config+4+23:]; len(img.Units) < 3; rest = rest[5+binary.BigEndian.Uint16(rest[3:]):] {
		img.Units = append(img.Units, rest[5:][:binary.BigEndian.Uint16(rest[3:])])
	}
	img.Units = append(img.Units, file[slice:][:binary.BigEndian.Uint32(file[slice-4:])])
	return request{HEVC: img}
}

func newPool(t *testing.T, maxIdle time.Duration) *pool {
	p := &pool{maxIdle: maxIdle}
	t.Cleanup(func() {
		for c := p.take(anyChild); c != nil; c = p.take(anyChild) {
			c.stop()
		}
	})
	return p
}

func anyChild(*child) bool { return true }

// decodeStill returns the one child that is then idle.
func decodeStill(t *testing.T, p *pool, d decoder) *child {
	t.Helper()
	img, err := p.decode(t.Context(), d, stillHEVC(t))
	if err != nil || img.Bounds().Size() != image.Pt(128, 96) || len(p.idle) != 1 {
		t.Fatalf("error %v, with %d idle children", err, len(p.idle))
	}
	return p.idle[0]
}

func TestChildIsKeptUntilItDiesOrFails(t *testing.T) {
	if !heicIsWebAssembly() {
		t.Skip("a development copy of libheif is installed, and its children are not kept")
	}
	p := newPool(t, time.Hour)
	first := decodeStill(t, p, embeddedHEIC)
	if decodeStill(t, p, embeddedHEIC) != first {
		t.Error("the second picture started another child")
	}

	_ = first.process.Process.Kill()
	second := decodeStill(t, p, embeddedHEIC)
	if second == first {
		t.Error("the dead child is still kept")
	}

	_, err := p.decode(t.Context(), embeddedHEIC, request{HEVC: HEVCImage{Size: image.Pt(128, 96)}})
	if err == nil || blog.CodeOf(err) != blog.Internal || len(p.idle) != 0 || second.process.ProcessState == nil {
		t.Errorf("after damage: error %v, with %d idle children", err, len(p.idle))
	}
}

func TestIdleChildExpires(t *testing.T) {
	c, err := startChild(embeddedHEIC)
	if err != nil {
		t.Fatal(err)
	}
	p := newPool(t, time.Millisecond)
	p.keep(c)
	if _, err := c.replies.ReadByte(); err == nil || p.take(anyChild) != nil { // The read ends when the child does.
		t.Error("the child is still there")
	}
}

func TestCancellingEndsTheChild(t *testing.T) {
	c, err := startChild(embeddedHEIC)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.ask(ctx, stillHEVC(t)); blog.CodeOf(err) != blog.Unavailable || c.process.ProcessState == nil {
		t.Errorf("error %v, and the child's state is %v", err, c.process.ProcessState)
	}
}

func TestChildHasNoneOfTheServersSecrets(t *testing.T) {
	t.Setenv("IMG2WEB_REDIS", "redis://:hunter2@127.0.0.1")
	if slices.ContainsFunc(childEnvironment(systemHEIC), func(v string) bool { return strings.Contains(v, "hunter2") }) {
		t.Error("the server's environment is passed on")
	}
}

// DecodeHEVC falls back silently, so only this shows that the system's decoder is used at all.
func TestSystemDecoderWorks(t *testing.T) {
	if !canLoadSystemDecoder {
		t.Skip("this build loads no library")
	}
	p := newPool(t, time.Hour)
	if _, err := p.decode(t.Context(), systemHEIC, stillHEVC(t)); errors.Is(err, errNoSystemDecoder) && os.Getenv("IMG2WEB_TEST_SERVICES") != "1" {
		t.Skip(err)
	}
	if first := decodeStill(t, p, systemHEIC); decodeStill(t, p, systemHEIC) != first {
		t.Error("the second picture started another child")
	}
}
