package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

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

// Tile is the file for a square crop. A panorama's thumbnail is too thin to fill one sharply.
func (p picture) Tile() string {
	const sharpSide = 240
	if min(p.Thumbnail.Width, p.Thumbnail.Height) < sharpSide && p.Thumbnail.Width < p.Full.Width {
		return p.FullPath
	}
	return p.ThumbnailPath
}

// Class tells the style sheet of a picture that is too small to fill a tile, or may be transparent.
func (p picture) Class() string {
	const tileSide = 120
	var classes []string
	if min(p.Full.Width, p.Full.Height) < tileSide {
		classes = append(classes, "tiny")
	}
	if p.Thumbnail.ContentType != jpegType {
		classes = append(classes, "clear")
	}
	return strings.Join(classes, " ")
}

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
	blur, err := blurhash.Decode(p.BlurHash, side, side, punch)
	if err != nil {
		return ""
	}
	if err := bmp.Encode(&file, blur); err != nil {
		return ""
	}
	return template.URL("data:image/bmp;base64," + base64.StdEncoding.EncodeToString(file.Bytes())) //nolint:gosec // Only base64 follows the fixed start.
}
