package photo

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// smallBytes is the size up to which scaling a file down would save too little to be worth its harm.
const smallBytes = 1 << 20

// passThrough returns the file with its own pixels, if they can be served as they
// are. That holds for whatever encode writes, which makes processing idempotent.
func passThrough(file *format.File) (blog.Encoded, bool) {
	size := file.Stripped.Len()
	servable := size > 0 && file.Orientation.Upright()
	smallEnough := file.Animated || size <= smallBytes || fullLimit.allows(file.Size, size)
	if !servable || !smallEnough {
		return blog.Encoded{}, false
	}
	return blog.Encoded{
		ContentType: file.ContentType,
		Width:       file.Size.X,
		Height:      file.Size.Y,
		Data:        file.Stripped.Bytes(),
	}, true
}
