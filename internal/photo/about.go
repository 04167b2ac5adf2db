package photo

import (
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// Describe reads what a file says of itself, and decodes no pixels.
func Describe(data []byte) (blog.About, error) {
	file, err := format.Parse(data)
	if err != nil {
		return blog.About{}, err
	}
	return about(file, len(data)), nil
}

func about(file *format.File, bytes int) blog.About {
	size := file.Orientation.Apply(file.Size)
	described := blog.About{
		Format:   blog.Format{ContentType: "image/" + strings.ToLower(file.Name), Width: size.X, Height: size.Y, Bytes: bytes},
		Animated: file.Animated,
	}
	if !file.TakenAt.IsZero() {
		described.Details.TakenAt = file.TakenAt.Format(time.RFC3339Nano)
	}
	return described
}
