//go:build noheic

package photo_test

import (
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func TestHEICIsRefusedWithoutItsDecoder(t *testing.T) {
	wantRefused(t, fixture(t, "still.heic"), blog.UnsupportedFormat, "without the HEIC decoder")
}
