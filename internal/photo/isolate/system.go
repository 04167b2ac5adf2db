//go:build !nodynamic && !noheic && linux && (amd64 || arm64)

package isolate

import (
	"encoding/binary"
	"errors"
	"image"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

const canLoadSystemDecoder = true

// libde265 is the HEVC decoder of the system's libheif, called without cgo.
// Going through libheif would convert each tile to RGB, in versions up to 1.18,
// which takes time and hides the gaps that show damage. Each uintptr points to
// one of the library's objects; see libde265/de265.h.
type libde265 struct {
	newDecoder          func() uintptr
	freeDecoder, flush  func(decoder uintptr) int32
	push                func(decoder uintptr, unit *byte, length int32, time int64, user uintptr) int32
	decode              func(decoder uintptr, more *int32) int32
	peekPicture         func(decoder uintptr) uintptr
	chroma              func(picture uintptr) int32
	width, height, bits func(picture uintptr, channel int32) int32
	plane               func(picture uintptr, channel int32, stride *int32) *byte
}

// chromaRatios lacks format 0, which is grey.
var chromaRatios = map[int32]image.YCbCrSubsampleRatio{
	1: image.YCbCrSubsampleRatio420, 2: image.YCbCrSubsampleRatio422, 3: image.YCbCrSubsampleRatio444,
}

var loadLibde265 = sync.OnceValues(func() (*libde265, error) {
	library, err := purego.Dlopen("libde265.so.0", purego.RTLD_NOW)
	if err != nil {
		return nil, errNoSystemDecoder
	}
	l := &libde265{}
	for name, function := range map[string]any{
		"de265_new_decoder":        &l.newDecoder,
		"de265_free_decoder":       &l.freeDecoder,
		"de265_flush_data":         &l.flush,
		"de265_push_NAL":           &l.push,
		"de265_decode":             &l.decode,
		"de265_peek_next_picture":  &l.peekPicture,
		"de265_get_chroma_format":  &l.chroma,
		"de265_get_image_width":    &l.width,
		"de265_get_image_height":   &l.height,
		"de265_get_bits_per_pixel": &l.bits,
		"de265_get_image_plane":    &l.plane,
	} {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, errNoSystemDecoder
		}
		purego.RegisterFunc(function, address)
	}
	// The library builds its tables for the first decoder and frees them with the last, so one is never freed.
	l.newDecoder()
	return l, nil
})

func decodeWithSystem(coded HEVCImage) (image.Image, error) {
	l, err := loadLibde265()
	if err != nil {
		return nil, err
	}
	decoder := l.newDecoder()
	defer l.freeDecoder(decoder)
	for _, unit := range coded.Units {
		l.push(decoder, &unit[0], int32(len(unit)), 0, 0) // It takes a copy.
	}
	l.flush(decoder)
	for more := int32(1); more != 0 && l.decode(decoder, &more) == 0; {
		if picture := l.peekPicture(decoder); picture != 0 {
			return l.copyOf(picture), nil
		}
	}
	return nil, errors.New("libde265 found no picture")
}

func (l *libde265) copyOf(picture uintptr) image.Image {
	const y, cb, cr = 0, 1, 2
	bounds := image.Rect(0, 0, int(l.width(picture, y)), int(l.height(picture, y)))
	luma, lumaFractions, stride := l.samples(picture, y)
	ratio, coloured := chromaRatios[l.chroma(picture)]
	if !coloured {
		return &image.Gray{Pix: luma, Stride: stride, Rect: bounds}
	}
	img := &image.YCbCr{Y: luma, YStride: stride, Rect: bounds, SubsampleRatio: ratio}
	fractions := Fractions{Y: lumaFractions}
	img.Cb, fractions.Cb, img.CStride = l.samples(picture, cb)
	img.Cr, fractions.Cr, _ = l.samples(picture, cr)
	if fractions.Y == nil || fractions.Cb == nil {
		return img
	}
	return &DeepImage{img, fractions}
}

// samples copies the top 8 bits of a channel, and apart from them any further bits.
func (l *libde265) samples(picture uintptr, channel int32) (samples, fractions []byte, width int) {
	var stride int32
	start := l.plane(picture, channel, &stride)
	width, height, bits := int(l.width(picture, channel)), int(l.height(picture, channel)), int(l.bits(picture, channel))
	plane := unsafe.Slice(start, int(stride)*(height-1)+width*((bits+7)/8)) //nolint:gosec // The library gave each figure.
	samples = make([]byte, width*height)
	if bits > 8 {
		fractions = make([]byte, width*height)
	}
	for y := range height {
		from, to := plane[y*int(stride):], samples[y*width:][:width]
		if bits == 8 {
			copy(to, from)
			continue
		}
		for x := range to {
			sample := binary.NativeEndian.Uint16(from[2*x:]) << (16 - bits)
			to[x], fractions[y*width+x] = byte(sample>>8), byte(sample)
		}
	}
	return samples, fractions, width
}
