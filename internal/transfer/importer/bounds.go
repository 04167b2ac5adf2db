package importer

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// maxExpansion is far above what photos reach, and a tenth of what deflate can.
const maxExpansion = 100

// maxNameBytes is more than any file system allows.
const maxNameBytes = 4096

// bounds refuses an archive that was made to do harm. It judges by the sizes
// that entries declare, which is enough: neither reader gives more than that.
type bounds struct {
	packed, unpacked uint64
	room             *room
}

// room is how much more all the archives of an import may have of what takes memory.
type room struct {
	limit, entries       int
	nameBytes, textBytes int64
}

// These are generous for a zip's record of one entry with its name, and for a sidecar.
const (
	usualEntryBytes = 256
	usualTextBytes  = 2048
)

func newRoom(maxEntries int) *room {
	return &room{limit: maxEntries, entries: maxEntries, nameBytes: int64(maxEntries) * usualEntryBytes, textBytes: int64(maxEntries) * usualTextBytes}
}

func (r *room) check() error {
	if r.entries < 0 || r.nameBytes < 0 || r.textBytes < 0 {
		return r.errFull()
	}
	return nil
}

func (r *room) errFull() error {
	return blog.Errorf(blog.TooLarge, "there are too many files, or too much text about them; import at most %s at a time", humanize.Comma(int64(r.limit)))
}

func (l *listing) newBounds(size int64) *bounds { return &bounds{packed: uint64(size), room: l.room} }

// mostBytes spares what is no larger than one upload, such as a blank bitmap.
func (b *bounds) mostBytes() uint64 { return max(blog.MaxUploadBytes, b.packed*maxExpansion) }

// admit returns an entry's clean path.
func (b *bounds) admit(name string, size uint64) (within string, err error) {
	b.room.entries--
	b.room.nameBytes -= int64(len(name))
	if err := b.room.check(); err != nil {
		return "", err
	}
	if len(name) > maxNameBytes {
		return "", fmt.Errorf("the archive is refused, as the name %.60q is over %d bytes long", name, maxNameBytes)
	}
	// Some services write an entry "/" for the archive's own root.
	if within = path.Clean(name); outside.MatchString(within) && name != "/" {
		return "", fmt.Errorf("the archive is refused, as it names a path outside itself: %q", name)
	}
	// A zip's files can share their packed bytes, so the whole is judged.
	if size > b.mostBytes()-b.unpacked {
		return "", fmt.Errorf("the archive is refused, as it expands over %d-fold; if you trust it, unpack it and import the folder", maxExpansion)
	}
	b.unpacked += size
	return strings.ToValidUTF8(within, "\ufffd"), nil
}

// outside matches a clean path that starts at a root, at a drive or in the parent.
var outside = regexp.MustCompile(`^(/|[A-Za-z]:|\.\.(/|$))`)
