package clip

import (
	"bytes"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/photo"
)

// HeadBytes is how much of a file Recognize wants.
const HeadBytes = 512

// container is a kind of file, and the one demuxer that may read it.
type container struct{ contentType, demuxer string }

// quickTimeStarts are the boxes that begin a file from before there was ftyp.
var quickTimeStarts = []string{"moov", "mdat", "wide"}

func containerOf(head []byte) (_ container, found bool) {
	if len(head) < 12 || photo.Recognize(head) || photo.UnsupportedFormat(head) != "" {
		return container{}, false
	}
	switch box := string(head[4:8]); {
	case bytes.HasPrefix(head, []byte("\x1a\x45\xdf\xa3")):
		return container{"video/webm", "matroska"}, true
	case string(head[4:12]) == "ftypqt  ", slices.Contains(quickTimeStarts, box) && !isText(head[:4]):
		return container{"video/quicktime", "mov"}, true
	case box == "ftyp":
		return container{"video/mp4", "mov"}, true
	}
	return container{}, false
}

// isText tells a box's length from the start of a caption such as "The wide sea".
func isText(length []byte) bool {
	return !bytes.ContainsFunc(length, func(r rune) bool { return r < '\t' })
}

// Recognize reports whether a file that begins with head is an MP4, a MOV or a WebM.
func Recognize(head []byte) bool {
	_, found := containerOf(head)
	return found
}

// Embedded returns the clip that follows the still of a Motion Photo, or nil. Makers
// differ in how they point to it, and agree that it is a whole MP4.
func Embedded(still []byte) []byte {
	const lengthBytes, longestStart = 4, 16
	for at := longestStart; at < len(still); at++ {
		next := bytes.Index(still[at:], []byte("ftyp"))
		if next < 0 {
			return nil
		}
		at += next
		clip := still[at-lengthBytes:]
		start := string(clip[:min(len(clip), longestStart)])
		if len(start) == longestStart && strings.HasPrefix(start, "\x00\x00\x00") && slices.Contains([]string{"mp4", "iso", "qt "}, start[8:11]) {
			return clip
		}
	}
	return nil
}
