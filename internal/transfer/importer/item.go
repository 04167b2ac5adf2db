package importer

import (
	"context"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// item is what becomes one post, or one line of the summary.
type item struct {
	// name is for the summary, and holds no credentials.
	name string
	// path is that of the first picture within its tree, if it is in one.
	path     string
	pictures []opener
	// names is for a post of several files. It has one for each picture, and then one for any Live Photo's clip.
	names []string
	// motions has the clips of Live Photos, by their stills' positions.
	motions map[int]opener
	// mayBeStray is set when nothing claims that the file is a picture, so that it is no failure if it is not.
	mayBeStray bool

	caption string
	// alts may be shorter than pictures.
	alts []string
	// visibility is what its source gave it.
	visibility blog.Visibility
	cover      blog.Cover
	// albums has the titles of those that it is in.
	albums []string
	// doubt, if set, is why it may be private though nothing says so.
	doubt layout.Doubt
	// omitted is why parts of it would not be in its post.
	omitted []skip
	// at is the date that an archive gives, and hint the one in a sidecar. tieBreak is added to whichever date it gets.
	at, hint time.Time
	tieBreak time.Duration

	// exported is set for a post of an export.
	exported *exportedPost
	// withheld is set for pictures that are read, and never posted.
	withheld *withheld
	// unarranged is set, alone, until all the sources are listed.
	unarranged *file
	// verdict is set when the listing already shows that the item is skipped or fails.
	verdict error
}

type exportedPost struct {
	export.Post
	from *export.Account
}

// opener starts to read a file, wherever it is.
type opener func(ctx context.Context) (content, error)

// content is an open file.
type content struct {
	io.ReadCloser
	// size is negative if it is unknown, and modified is zero.
	size     int64
	modified time.Time
}

// skip is the reason for leaving out an item, when that is no failure.
type skip = layout.Skip

const (
	skipRaw          skip = "a camera's raw file"
	skipNoFFmpeg     skip = "a video, and this site has no ffmpeg"
	skipVideoFormat  skip = "a video that is not MP4, MOV or WebM"
	skipBadMotion    skip = "the clip of a Live Photo, which is damaged or too long"
	skipBadVideo     skip = "a video that is damaged, or past a limit"
	skipHidden       skip = "a hidden or system file"
	skipIrregular    skip = "not a regular file"
	skipInnerArchive skip = "an archive within another source; name it as a source to import it"
	skipUnclaimed    skip = "no post of its export names it"
	skipUnknown      skip = "not a picture, an archive or a list of http(s) URLs"
	skipPosted       skip = "already posted"
	skipDeleted      skip = "posted and then deleted, so it stays deleted"
	skipNoUser       skip = "there is no such user here"
	skipNotAllowed   skip = "not allowed between these two accounts"
	skipCopy         skip = "a copy of another picture"
	skipCaptionEnd   skip = "the end of a caption that is too long"
	skipCoverEnd     skip = "the end of a warning that is too long"
	skipAltEnd       skip = "the end of an alt text that is too long"
	skipAlbum        skip = "an album past the limit, or with a title that is too long"
	skipColumn       skip = "a column that is not named caption or alt"
)

// copyOf is a skipCopy that names the other picture.
type copyOf string

func (c copyOf) Error() string { return "the same as " + string(c) }
func (c copyOf) Unwrap() error { return skipCopy }

// ofFile is a reason that concerns one of an item's files.
type ofFile struct {
	name string
	error
}

func (i *item) nameOf(position int) string {
	if position < len(i.names) {
		return i.names[position]
	}
	return i.name
}
