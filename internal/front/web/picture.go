package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"

	"github.com/bbrks/go-blurhash"
	"golang.org/x/image/bmp"

	"github.com/img2web/img2web/internal/blog"
)

const jpegType = "image/jpeg"

// picture is one of a post's images as the templates see it.
type picture struct {
	blog.Image
	// Number counts from 1.
	Number                  int
	FullPath, ThumbnailPath string
	// Label is the alt text, or else what little is known: a linked picture needs some name.
	Label string
}

// IsUpright means that at a column's full width the picture would not fit on a desktop's screen.
func (p picture) IsUpright() bool { return p.Full.Height > p.Full.Width }

// Srcset offers the thumbnail only for a JPEG. Any other format may be an
// animation, whose thumbnail is a still.
func (p picture) Srcset() template.Srcset {
	if p.Full.ContentType != jpegType || p.Thumbnail.Width >= p.Full.Width {
		return ""
	}
	return template.Srcset(fmt.Sprintf("%s %dw, %s %dw", p.ThumbnailPath, p.Thumbnail.Width, p.FullPath, p.Full.Width)) //nolint:gosec // Post.Path escapes the login.
}

// Placeholder is the BlurHash as a tiny bitmap, so that it shows with no script
// and no request. A picture that may be transparent has none: it would show through.
func (p picture) Placeholder() template.URL {
	const side, punch = 12, 1
	if p.Thumbnail.ContentType != jpegType {
		return ""
	}
	var file bytes.Buffer
	if blur, err := blurhash.Decode(p.BlurHash, side, side, punch); err != nil || bmp.Encode(&file, blur) != nil {
		return ""
	}
	return template.URL("data:image/bmp;base64," + base64.StdEncoding.EncodeToString(file.Bytes())) //nolint:gosec // Only base64 follows the fixed start.
}
