// Package layout works out what the files of an import are: the posts of an
// archive from Instagram or Mastodon, the photos of a Google Takeout or an
// iCloud export, or loose pictures with their sidecars. It reads lists and
// sidecars, and never a picture.
//
// No archive's format is documented, and all hold private things. So nothing
// that is in doubt is published. docs/import.md has the rules.
package layout

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// File is a file of a folder, an archive or a bucket.
type File struct {
	// ID is the caller's.
	ID int
	// Source tells the sources of one import apart.
	Source int
	// Path begins with the end of the source's own name, and has slashes.
	Path string
	// Size is 0 if it is not known.
	Size int64
	// Read returns the file as UTF-8 text, and fails if it is longer than maxBytes.
	Read func(maxBytes int) ([]byte, error)
	// Open gives the same text, for a reader that keeps little of it.
	Open func() (io.ReadCloser, error)
}

func (f *File) folder() place { return place{f.Source, path.Dir(f.Path)} }

// RecordBytes returns the most that is read of a file with this name, which is
// 0 unless it may be a list or a sidecar.
func RecordBytes(name string) int64 {
	switch {
	case path.Base(name) == outboxName:
		return maxOutboxBytes
	case HasExtension(name, ".json", ".xmp", ".csv"):
		return maxListBytes
	}
	return 0
}

// Entry is a post, or the reason why a file is none.
type Entry struct {
	// Files has a post's pictures in order. What they hold is not yet known.
	Files []*File
	// Motion is the clip of a Live Photo, whose still is the one file.
	Motion     *File
	Alts       []string
	Caption    string
	Visibility blog.Visibility
	Cover      blog.Cover
	// Albums has the titles of those that it is in.
	Albums []string
	// Doubt is set for a post that only its author may see, until they have looked at it.
	Doubt Doubt
	// At is the date that an archive gives, and Hint the one in an XMP sidecar. Either may be zero.
	At, Hint time.Time
	// Omitted is why something is missing from the post, if anything is.
	Omitted Skip
	// Err is a Skip or a failure. With several Files it is about a carousel
	// as a whole, and each of them has an entry of its own too.
	Err error
}

// Doubt is why a picture may be private, though nothing says so.
type Doubt string

// Skip is the reason for leaving something out, when that is no failure.
type Skip string

func (s Skip) Error() string { return string(s) }

// SkipNotPicture is the reason for a file of any other kind.
const SkipNotPicture Skip = "not a picture"

// IsWithheld reports whether a reason says that a picture should not be seen, or may not.
func IsWithheld(err error) bool {
	reason, isSkip := errors.AsType[Skip](err)
	return isSkip && !slices.Contains([]Skip{SkipNotPicture, skipRepeated, skipLoneSidecar, skipNewList, skipNoPictures}, reason)
}

// IsDoubt reports whether a picture is withheld only because too little is known of it.
func IsDoubt(err error) bool {
	reason, _ := errors.AsType[Skip](err)
	return slices.Contains([]Skip{skipUnknown, skipUnlisted, skipOnlyInNewList, skipNoRow, skipBadDetails}, reason)
}

// Arrange takes the files of all sources together, as one archive may come in
// several parts. Sidecars and an archive's other records get no entry.
func Arrange(files []*File) []Entry {
	takeout, files := findTakeout(files)
	instagram, files := findInstagram(files)
	mastodon, files := findMastodon(files)
	icloud, files := findICloud(files)
	albums, files := findAlbums(files)
	loose := joinLivePhotos(looseEntries(files))
	for i, entry := range loose {
		if takeout.folders != nil && IsLooseVideo(entry.Files[0].Path) {
			loose[i].Doubt = doubtNoSidecar
		}
	}
	return slices.Concat(takeout.entries(), instagram.entries(), mastodon.entries(), joinLivePhotos(icloud.entries()), albums.entries(), loose)
}

func leftOut(file *File, why error) Entry { return Entry{Files: []*File{file}, Err: why} }

// IsVideo judges by the name.
func IsVideo(name string) bool {
	return HasExtension(name, ".mp4", ".mov", ".m4v", ".mp", ".mv", ".3gp", ".3g2", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv")
}

// HasExtension ignores case. The extensions are in lower case, with their dots.
func HasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isRecord reports whether a file of an archive is data about the account, which nobody expects to be posted.
func isRecord(name string) bool { return HasExtension(name, ".json", ".html") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// place names a folder, or a file, within one source.
type place struct {
	source int
	path   string
}
