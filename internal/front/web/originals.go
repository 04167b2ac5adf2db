package web

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/words"
)

// original is an upload that was kept as it was sent.
type original struct {
	// Number is its picture's, and counts from 1.
	Number int
	Path   string
	Size   words.Text
}

// KeptUploads is empty for everyone but the author, to whom alone they are served.
func (c card) KeptUploads() (kept []original) {
	if c.Visit.Caller == nil || c.Visit.Caller.Login != c.Author {
		return nil
	}
	for position, image := range c.Images {
		if !image.HasOriginal() {
			continue
		}
		file := blog.FileID{Position: position, Rendition: blog.Original}
		kept = append(kept, original{position + 1, c.Path(file), words.Size(c.Format(file).Bytes)})
	}
	return kept
}
