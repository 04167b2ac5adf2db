package web

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/words"
)

// original is an upload that was kept as it was sent.
type original struct {
	// Number is its picture's, and counts from 1.
	Number  int
	Path    string
	Size    words.Text
	IsVideo bool
}

// KeptUploads is empty for everyone but the author, to whom alone they are served.
func (c card) KeptUploads() (kept []original) {
	if c.Visit.Caller == nil || c.Visit.Caller.Login != c.Author {
		return nil
	}
	for position, image := range c.Images {
		for _, rendition := range []blog.Rendition{blog.Original, blog.Motion} {
			if file := image.Format(rendition); file.Bytes > 0 {
				kept = append(kept, original{position + 1, c.Path(blog.FileID{Position: position, Rendition: rendition}), words.Size(file.Bytes), file.IsVideo()})
			}
		}
	}
	return kept
}
