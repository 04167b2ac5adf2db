// Package importer posts pictures from files, folders, archives, buckets and
// lists of URLs, and reads exports back. docs/import.md has the rules.
//
// An import first lists every source, so that a bad one stops it before
// anything is posted. It then reads and decodes in two stages, each with its own bound.
package importer

import (
	"cmp"
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// Config is what an import needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
		Site(ctx context.Context) (blog.Site, error)
	}
	Accounts interface {
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	}
	Posts interface {
		Prepare(ctx context.Context, author blog.Login, draft post.Draft) (*post.Prepared, error)
		Insert(ctx context.Context, post *blog.Post, files []blog.File) error
		AddOriginals(ctx context.Context, post blog.PostRef, uploads [][]byte) (bool, error)
		Undo(ctx context.Context, author blog.Login, id blog.PostID) error
	}
	Relations interface {
		Has(ctx context.Context, reader, author blog.Login) (bool, error)
		Add(ctx context.Context, reader, author blog.Login) (asked bool, err error)
		Block(ctx context.Context, actor, other blog.Login) error
		Mute(ctx context.Context, actor, other blog.Login) error
	}
	Albums *album.Service
	Clips  *clip.Converter
	// OpenBucket opens the prefix that an s3:// or gs:// URL names.
	OpenBucket func(ctx context.Context, rawURL string) (*media.Bucket, error)

	// Downloads is how many pictures are read at once over the network, and Timeout how long each may take.
	Downloads int
	Timeout   time.Duration
	// Memory bounds the bytes that have been read and are not yet posted.
	Memory int64

	// Scratch is where a tgz's files wait to be read; empty means the system's folder.
	Scratch string
	// MaxEntries bounds the files in all the archives together, if it is set.
	MaxEntries int

	// ID is recorded in each post. One is made if it is zero.
	ID blog.ID
	// Visibility is the widest that the posts may be. With blog.OnlyMe they wait until the import is published.
	Visibility blog.Visibility
	// DryRun reads and decodes everything, and writes nothing.
	DryRun bool
	// Undo deletes what the sources posted, so that they can be imported afresh.
	Undo bool
	// Progress is shown the summary so far, one call at a time. It must not keep it.
	Progress func(*Summary)
	Now      func() time.Time
}

// Archive is a zip or a tgz at Path, which the summary calls Name. It may
// also be a video that Takeout delivered beside its parts.
type Archive struct{ Name, Path string }

// Run imports the sources as author's posts. A picture that fails is in the
// summary; the error is for what stopped the import. The summary is nil if
// that happened before anything could be posted.
func Run(ctx context.Context, config Config, author blog.Login, sources []string) (*Summary, error) {
	return run(ctx, config, author, func(l *listing) error { return l.addSources(ctx, sources) })
}

// RunArchives is Run for archives from someone who is not trusted. It reads
// no other file and no URL, whatever they hold.
func RunArchives(ctx context.Context, config Config, author blog.Login, archives []Archive) (*Summary, error) {
	return run(ctx, config, author, func(l *listing) error {
		for _, archive := range archives {
			if layout.IsLooseVideo(archive.Name) {
				l.trees++
				video := diskFile(archive.Path)
				video.name, video.path = archive.Name, archive.Name
				l.addUnarranged(ctx, l.trees, archive.Name, video)
			} else if err := l.addArchive(ctx, archive); err != nil {
				return badSource(archive.Name, err)
			}
		}
		return nil
	})
}

func run(ctx context.Context, config Config, author blog.Login, list func(*listing) error) (_ *Summary, err error) {
	defer Recover(&err, "the sources")
	user, err := config.Accounts.Get(ctx, author, blog.UnknownLogin)
	if err != nil {
		return nil, err
	}
	if !user.IsActive() && !config.Undo {
		return nil, blog.Errorf(blog.Suspended, "%q is suspended; lift that before importing", author)
	}

	found := newListing(config)
	defer found.close()
	if err := list(found); err != nil {
		return nil, err
	}
	if !config.Undo {
		if err := checkPrivacy(found.accounts, user); err != nil {
			return nil, err
		}
	}
	posted, err := readLedger(ctx, config, author)
	if err != nil {
		return nil, err
	}
	found.authorHasPosts = len(posted.ids) > 0
	if err := found.arrange(ctx); err != nil {
		return nil, err
	}

	config.ID = cmp.Or(config.ID, blog.NewID(config.Now()))
	summary := &Summary{ID: config.ID, DryRun: config.DryRun, Undo: config.Undo}
	others := relations{config: config, owner: author, accounts: found.accounts, summary: summary}
	// Those who are blocked must not see the posts even for a moment.
	if err := others.blockAndMute(ctx); err != nil {
		return summary, err
	}
	if err := newPipeline(config, author, posted, found.isRemote).run(ctx, found.items, summary); err != nil {
		return summary, err
	}
	if config.Undo {
		return summary, nil
	}
	return summary, others.subscribe(ctx)
}
