package photo

import (
	"cmp"
	"slices"
	"strings"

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
	size, metadata := file.Orientation.Apply(file.Size), file.Metadata()
	return blog.About{
		Format:   blog.Format{ContentType: "image/" + strings.ToLower(file.Name), Width: size.X, Height: size.Y, Bytes: bytes},
		Animated: file.Animated,
		Details:  details(metadata),
		Caption:  cmp.Or(written(metadata, format.Description, blog.MaxCaptionLength), written(metadata, format.Title, blog.MaxCaptionLength)),
		Alt:      written(metadata, format.Alt, blog.MaxAltLength),
	}
}

// written returns the first text of a field that a person wrote. Some cameras fill it with their own name.
func written(metadata format.Metadata, field format.Field, length int) string {
	names := []string{firstLine(metadata.Values[format.Make]), firstLine(metadata.Values[format.Model]), camera(metadata)}
	for _, value := range metadata.Values[field] {
		text := cleanLines(value, length)
		if !isPlaceholder(text) && !boilerplate.MatchString(text) && !slices.Contains(names, text) {
			return text
		}
	}
	return ""
}
