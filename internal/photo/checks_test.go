package photo_test

import (
	"bytes"
	"image"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

// process returns the photo of an upload, having checked what holds for all.
func process(t *testing.T, upload []byte) blog.Photo {
	t.Helper()
	processor := photo.NewProcessor(photo.Config{})
	before := bytes.Clone(upload)
	got, err := processor.Process(t.Context(), upload)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(upload, before) {
		t.Error("the upload was changed")
	}
	if !photo.Recognize(upload[:min(len(upload), 512)]) {
		t.Error("the upload is not recognised by its head")
	}
	if bytes.Contains(got.Full.Data, []byte(secret)) || bytes.Contains(got.Thumbnail.Data, []byte(secret)) {
		t.Error("metadata is served")
	}
	if thumb := got.Thumbnail; thumb.Width*thumb.Height > 640*480 || thumb.Width > got.Full.Width {
		t.Errorf("the thumbnail of %v is %v", sizeOf(got.Full), sizeOf(thumb))
	}
	if len(got.BlurHash) != 28 {
		t.Errorf("BlurHash = %q, want one of 12 components", got.BlurHash)
	}
	again, err := processor.Process(t.Context(), got.Full.Data)
	if err != nil || !bytes.Equal(again.Full.Data, got.Full.Data) || sizeOf(again.Full) != sizeOf(got.Full) {
		t.Errorf("the output does not pass through unchanged: error %v", err)
	}
	return got
}

func resized(t testing.TB, p *photo.Processor, data []byte, size image.Point) blog.Encoded {
	t.Helper()
	got, err := p.Resize(t.Context(), data, size)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "size", sizeOf(got), size)
	return got
}

func sizeOf(e blog.Encoded) image.Point { return image.Pt(e.Width, e.Height) }

// decode also checks that a served image is what it says that it is.
func decode(t *testing.T, e blog.Encoded) image.Image {
	t.Helper()
	img, name, err := image.Decode(bytes.NewReader(e.Data))
	if err != nil {
		t.Fatal(err)
	}
	if "image/"+name != e.ContentType || img.Bounds().Size() != sizeOf(e) {
		t.Errorf("a %s of %v is served as %s of %v", name, img.Bounds().Size(), e.ContentType, sizeOf(e))
	}
	return img
}

func wantQuarters(t *testing.T, e blog.Encoded, want quarters) {
	t.Helper()
	img := decode(t, e)
	for i, colour := range want {
		got := img.At(e.Width*(1+2*(i%2))/4, e.Height*(1+2*(i/2))/4)
		if distance(got, colour) > 5 {
			t.Errorf("quarter %d of %v = %v, want %v", i, sizeOf(e), color.NRGBAModel.Convert(got), colour)
		}
	}
}

// distance returns the largest difference in a premultiplied channel, from 0 to 255.
func distance(a, b color.Color) (most int) {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	for _, pair := range [][2]uint8{{p.R, q.R}, {p.G, q.G}, {p.B, q.B}, {p.A, q.A}} {
		most = max(most, int(max(pair[0], pair[1])-min(pair[0], pair[1])))
	}
	return most
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if reflect.DeepEqual(got, want) { // cmp takes a second for each megabyte.
		return
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.1000s", what, diff)
	}
}

func wantError(t *testing.T, err error, code blog.Code, cause string) {
	t.Helper()
	if blog.CodeOf(err) != code || !strings.Contains(blog.MessageOf(err), cause) {
		t.Errorf("error = %s %q, want %s naming %q", blog.CodeOf(err), err, code, cause)
	}
}

func wantRefused(t *testing.T, upload []byte, code blog.Code, cause string) {
	t.Helper()
	_, err := photo.NewProcessor(photo.Config{}).Process(t.Context(), upload)
	wantError(t, err, code, cause)
}
