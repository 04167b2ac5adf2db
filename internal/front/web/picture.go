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
	"github.com/img2web/img2web/internal/words"
)

const jpegType = "image/jpeg"

// picture is one of a post's images as the templates see it.
type picture struct {
	blog.Image
	// Number counts from 1.
	Number                  int
	FullPath, ThumbnailPath string
	post                    blog.PostRef
	// origin starts each path if the picture is served from elsewhere.
	origin string
	// Label is the alt text, or else what little is known: a linked picture needs some name.
	Label words.Text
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

func (p picture) pathOf(rendition blog.Rendition) string {
	return p.origin + p.post.Path(blog.FileID{Position: p.Number - 1, Rendition: rendition})
}

func (p picture) VideoPath() string { return p.pathOf(blog.Video) }

// Length is that of its clip, as a player shows it.
func (p picture) Length() string {
	seconds := max(1, int(p.Clip.Seconds+0.5))
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// FullURL is FullPath as an absolute address.
func (p picture) FullURL(site string) string {
	if p.origin != "" {
		return p.FullPath
	}
	return site + p.FullPath
}

// Srcset leaves out a large size, which no column is wide enough for. Largest has that.
func (p picture) Srcset() template.Srcset {
	var candidates []string
	for _, size := range p.Sizes() {
		if size.Rendition != blog.Large || size.Width < p.Full.Width {
			candidates = append(candidates, fmt.Sprintf("%s %dw", p.pathOf(size.Rendition), size.Width))
		}
	}
	if len(candidates) < 2 {
		return ""
	}
	return template.Srcset(strings.Join(candidates, ", ")) //nolint:gosec // Post.Path escapes the login.
}

// zoomed is the size that a viewer zooms to.
type zoomed struct {
	Path  string
	Width int
}

// Largest is nil unless there is a size larger than Full.
func (p picture) Largest() *zoomed {
	size, found := p.Size(blog.Large)
	if !found || size.Width < p.Full.Width {
		return nil
	}
	return &zoomed{p.pathOf(blog.Large), size.Width}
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
