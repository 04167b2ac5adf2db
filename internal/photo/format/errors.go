package format

import (
	"context"
	"errors"
	"fmt"
	"image/jpeg"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/img2web/img2web/internal/blog"
)

var (
	errTruncated = errors.New("the file ends early")
	errNoPixels  = errors.New("the file holds no picture")
)

// unsupportedError names a valid feature that no decoder here reads.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

// explain turns the error of a parser or decoder into one for the uploader.
func explain(format string, err error) error {
	if blog.CodeOf(err) != blog.Internal {
		return err
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return blog.Outage("the image decoder", err)
	}
	if feature, ok := unsupportedFeature(err); ok {
		return blog.Errorf(blog.UnsupportedFormat,
			"this %s uses %s, which is not supported; save it as an ordinary JPEG or PNG", format, feature)
	}
	return blog.Causef(err, blog.DamagedImage, "the %s file is damaged or incomplete; upload it again, or save a fresh copy", format)
}

func unsupportedFeature(err error) (string, bool) {
	if feature, ok := errors.AsType[unsupportedError](err); ok {
		return string(feature), true
	}
	if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Sprintf("a rare feature (%s)", string(feature)), true
	}
	if feature, ok := errors.AsType[tiff.UnsupportedError](err); ok {
		return fmt.Sprintf("a rare feature (%s)", string(feature)), true
	}
	return "a rare header or pixel layout", errors.Is(err, bmp.ErrUnsupported)
}
