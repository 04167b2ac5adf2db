package photo

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// smallBytes is the size up to which scaling a file down would save too little to be worth its harm.
const smallBytes = 1 << 20

// passThrough returns the file with its own pixels, if they can be served as they
// are. That holds for whatever encode writes, which makes processing idempotent.
func passThrough(ctx context.Context, file *format.File) (_ blog.Encoded, ok bool, _ error) {
	smallEnough := func(bytes int) bool {
		return file.Animated || bytes <= smallBytes || fullLimit.allows(file.Size, bytes)
	}
	if file.ContentType == "" || !file.Orientation.Upright() || !smallEnough(file.StrippedBytes) {
		return blog.Encoded{}, false, nil
	}
	data, err := file.Strip(ctx)
	if err != nil || !smallEnough(len(data)) { // Mending can lengthen it.
		return blog.Encoded{}, false, err
	}
	return blog.Encoded{ContentType: file.ContentType, Width: file.Size.X, Height: file.Size.Y, Data: data}, true, nil
}
