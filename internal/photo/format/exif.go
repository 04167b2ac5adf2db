package format

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/bep/imagemeta"

	"github.com/img2web/img2web/internal/photo/profile"
)

const exifPrefix = "Exif\x00\x00"

// tags holds the values of TIFF tags by name. An EXIF block is a TIFF file.
type tags map[string]any

// readTags returns the named tags of the main image, as far as it can read
// them: broken metadata is no reason to refuse a picture.
func readTags(tiff []byte, names ...string) tags {
	found := tags{}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:            bytes.NewReader(tiff),
		ImageFormat:  imagemeta.TIFF,
		Sources:      imagemeta.EXIF,
		LimitTagSize: uint32(min(len(tiff), profile.MaxBytes)),
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return strings.HasPrefix(tag.Namespace, "IFD0") && slices.Contains(names, tag.Tag)
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			found[tag.Tag] = tag.Value
			return nil
		},
	})
	return found
}

// readEXIF returns the only two facts that are taken from an EXIF block.
func readEXIF(exif []byte) (Orientation, time.Time) {
	found := readTags(bytes.TrimPrefix(exif, []byte(exifPrefix)), "Orientation", "DateTimeOriginal", "OffsetTimeOriginal")
	orientation, _ := found["Orientation"].(uint16)
	local, _ := found["DateTimeOriginal"].(string)
	offset, _ := found["OffsetTimeOriginal"].(string)
	return exifOrientations[orientation], parseEXIFTime(local, offset)
}

func parseEXIFTime(local, offset string) time.Time {
	const layout = "2006:01:02 15:04:05"
	if t, err := time.Parse(layout+"Z07:00", local+offset); err == nil {
		return t
	}
	t, _ := time.Parse(layout, local) // Zero for the blanks of a camera whose clock was never set.
	return t
}
