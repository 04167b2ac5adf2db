// Package backup writes a whole site to one file and reads it back, whatever
// the stores on either side. docs/formats.md describes the format.
package backup

import (
	"context"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// signature starts the first line, and the version ends it.
	signature = "img2web backup "
	version   = 3
	// From firstMarked on, each record is written twice, on lines that have a mark and a checksum.
	firstMarked = 3
	// checksumLabel starts the last line, and the SHA-256 of all before that line ends it.
	checksumLabel = "sha256 "
	// maxLineBytes holds a post whose every character JSON has to escape.
	maxLineBytes = 512 << 10
)

// record is a line of JSON: an object whose one key is the record's kind. The
// record types are the stored format, which leaves those of package blog free to change.
type record interface {
	kind() string
	// check holds the record to what the stores rely on. It leaves out the rules
	// for new input, which a later release may tighten.
	check() error
	// users are those whom the record names. It is written and restored only with all of them.
	users() []blog.Login
	// restore adds the record unless the site has it. It asks r.admits before it writes.
	restore(ctx context.Context, r *restore) (added bool, err error)
}

// carrier is a record that has files between its two lines.
type carrier interface {
	// sizes are those of its files, in order.
	sizes() []int
	// writeFiles writes exactly so many bytes. It may note in the record what it finds, for the second line.
	writeFiles(out io.Writer) error
	// setFiles says where in the backup they are.
	setFiles(files []*io.SectionReader)
}

func bytesOf(r record) (total int64) {
	if withFiles, ok := r.(carrier); ok {
		for _, size := range withFiles.sizes() {
			total += int64(size)
		}
	}
	return total
}

// section is one kind of data in a backup.
type section struct {
	// blank returns a record to read into.
	blank func() record
	// dump writes all the site's records of that kind.
	dump func(ctx context.Context, d *dump) error
}

// sections are written in this order, after the site's own record. Each is
// restored only when those before it are done, so it may depend on them.
var sections = []section{
	userSection,
	edgeSection(blog.Block),
	edgeSection(blog.Mute),
	edgeSection(blog.Subscription),
	edgeSection(blog.Request),
	edgeSection(blog.Bell),
	avatarSection,
	postSection,
	albumSection,
	albumPostSection,
	likeSection,
	commentSection,
	notificationSection,
	readSection,
	inviteSection,
	reportSection,
	appSection,
	markerSection,
	applicationSection,
	keySection,
	actSection,
	aboutSection,
	federationSection,
	taskSection,
}

// blankOf returns a record of a kind, or nil.
func blankOf(kind string) record {
	if kind == siteKind {
		return &siteRecord{}
	}
	for _, section := range sections {
		if blank := section.blank(); blank.kind() == kind {
			return blank
		}
	}
	return nil
}

const siteKind = "site"

type siteRecord struct {
	ID      string    `json:"id"`
	TakenAt time.Time `json:"taken_at"`
}

func (*siteRecord) kind() string                                    { return siteKind }
func (*siteRecord) check() error                                    { return nil }
func (*siteRecord) users() []blog.Login                             { return nil }
func (*siteRecord) restore(context.Context, *restore) (bool, error) { return false, nil }

// Tally counts records, apart from the marks of deleted users and posts.
type Tally struct {
	Users, Subscriptions, Posts int
	// Bytes is the size of the posts' files.
	Bytes int64
	// Others are the records of all other kinds.
	Others int
}

func (t *Tally) add(r record) {
	switch r := r.(type) {
	case *siteRecord:
	case *userRecord:
		if r.Login.IsRemote() {
			t.Others++
		} else if r.Standing != blog.Deleted {
			t.Users++
		}
	case *postRecord:
		if r.RepostOf != nil || r.URI != "" {
			t.Others++
		} else if !r.Deleted && !r.Vanished {
			t.Posts++
			t.Bytes += bytesOf(r)
		}
	default:
		if r.kind() == string(blog.Subscription) {
			t.Subscriptions++
		} else {
			t.Others++
		}
	}
}
