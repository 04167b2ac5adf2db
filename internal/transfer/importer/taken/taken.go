// Package taken finds out when a picture was taken, from what programs write
// in it, beside it and in its name. A time without an offset is local,
// and what is absent or malformed is the zero time.
package taken

import (
	"bytes"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

// InPicture lists the dates in a picture's metadata, the most telling first:
// when it was taken by XMP and by IPTC, and then when it was digitized. EXIF's
// time taken is not among them, since developing a photo reads that.
func InPicture(picture []byte) []time.Time {
	tags, xmp := readTags(picture), readXMP(picture)
	return []time.Time{
		xmp.taken(),
		parse(tags["DateCreated"] + " " + tags["TimeCreated"]),
		parse(tags["CreateDate"] + tags["OffsetTimeDigitized"]),
		parse(tags["CreateDate"]),
		xmp[xmpDigitized],
		xmp[xmpCreated],
	}
}

// readTags returns the EXIF and IPTC tags that InPicture uses.
func readTags(picture []byte) map[string]string {
	tags := map[string]string{"DateCreated": "", "TimeCreated": "", "CreateDate": "", "OffsetTimeDigitized": ""}
	// Broken metadata is no fault of the picture, and the tags before the break still count.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:           bytes.NewReader(picture),
		ImageFormat: formatOf(picture),
		Sources:     imagemeta.EXIF | imagemeta.IPTC,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			_, wanted := tags[tag.Tag]
			return wanted
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			tags[tag.Tag], _ = tag.Value.(string)
			return nil
		},
	})
	return tags
}

func formatOf(picture []byte) imagemeta.ImageFormat {
	switch head := string(picture[:min(len(picture), 8)]); {
	case strings.HasPrefix(head, "\x89PNG"):
		return imagemeta.PNG
	case strings.HasPrefix(head, "RIFF"):
		return imagemeta.WebP
	case strings.HasPrefix(head, "II"), strings.HasPrefix(head, "MM"):
		return imagemeta.TIFF
	case strings.HasSuffix(head, "ftyp"):
		return imagemeta.HEIF
	}
	return imagemeta.JPEG
}

// parse reads ISO 8601 at any precision, and EXIF's spelling of it.
func parse(text string) time.Time {
	day, clock, hasClock := strings.Cut(strings.Replace(strings.TrimSpace(text), " ", "T", 1), "T")
	day = strings.ReplaceAll(day, ":", "-")
	if hasClock {
		return firstOf(time.Local, day+"T"+clock, time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04")
	}
	return noonOf(day, time.DateOnly, "2006-01", "2006")
}

// noonOf takes noon for an unknown time of day, as that is on the same day in most other zones.
func noonOf(day string, layouts ...string) time.Time {
	at := firstOf(time.UTC, day, layouts...)
	if at.IsZero() {
		return at
	}
	return time.Date(at.Year(), at.Month(), at.Day(), 12, 0, 0, 0, time.Local).UTC()
}

func firstOf(zone *time.Location, text string, layouts ...string) time.Time {
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
