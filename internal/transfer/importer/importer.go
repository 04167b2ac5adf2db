// Package importer posts pictures from files, folders, archives, buckets and
// lists of URLs, and reads exports back. docs/import.md has the rules.
//
// An import first lists every source, so that a bad one stops it before
// anything is posted. It then reads and decodes in two stages, each with its own bound.
package importer

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/service/post"
)

// Config is what an import needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	Users interface {
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	}
	Posts interface {
		Prepare(ctx context.Context, author blog.Login, draft post.Draft) (*post.Prepared, error)
		Insert(ctx context.Context, post *blog.Post, files []blog.File) error
	}
	Subscriptions interface {
		Has(ctx context.Context, reader, author blog.Login) (bool, error)
		Add(ctx context.Context, reader, author blog.Login) (asked bool, err error)
	}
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

	// DryRun reads and decodes everything, and writes nothing.
	DryRun bool
	// Progress is told, one call at a time, how many of all the items are done.
	Progress func(done, total int)
	Now      func() time.Time
}

// Archive is a zip or a tgz at Path, which the summary calls Name.
type Archive struct{ Name, Path string }

// Run imports the sources as author's posts. A picture that fails is in the
// summary; the error is for what stopped the import. The summary is nil if
// that happened before anything could be posted.
func Run(ctx context.Context, config Config, author blog.Login, sources []string) (*Summary, error) {
	user, err := config.Users.Get(ctx, author, blog.UnknownLogin)
	if err != nil {
		return nil, err
	}
	if !user.IsActive() {
		return nil, blog.Errorf(blog.Suspended, "%q is suspended; lift that before importing", author)
	}

	found := newListing(config)
	defer found.close()
	if err := found.addSources(ctx, sources); err != nil {
		return nil, err
	}
	posted, err := readLedger(ctx, config, author)
	if err != nil {
		return nil, err
	}

	summary := &Summary{DryRun: config.DryRun}
	if err := newPipeline(config, author, posted, found.isRemote).run(ctx, found.items, summary); err != nil {
		return summary, err
	}
	return summary, resubscribe(ctx, config, author, found.subscriptions, summary)
}
