package importer

import (
	"context"
	"errors"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

const (
	skipNotPosted skip = "not posted"
	skipOwnExport skip = "exported from this account, so the post may be the original"
)

// everyPost returns all that an import of the files can have posted. That
// includes what their archive withholds, which is posted if its files are imported loose.
func everyPost(files []*layout.File, arranged []layout.Entry) (entries []layout.Entry) {
	for _, entry := range arranged {
		if len(entry.Files) > 1 {
			entries = append(entries, layout.Entry{Files: entry.Files})
		}
	}
	for _, file := range files {
		entries = append(entries, layout.Entry{Files: []*layout.File{file}})
	}
	return entries
}

// wasNeverPosted reports whether an outcome leaves nothing to undo, and so is not worth a line in the summary.
func wasNeverPosted(outcome error) bool {
	kind, isSkip := errors.AsType[skip](outcome)
	_, isUnsupported := errors.AsType[unsupportedFormat](outcome)
	return isSkip && kind != skipOwnExport || isUnsupported || errors.Is(outcome, errNotPicture) || errors.Is(outcome, errTooLarge)
}

// undo deletes the posts that were made from a job's pictures.
func (p *pipeline) undo(ctx context.Context, j *job) error {
	identity, _ := j.fingerprints()
	ids := p.ledger.standing(identity)
	if len(ids) == 0 || p.ledger.claim(identity, j.name) != nil {
		return skipNotPosted
	}
	if j.exported != nil && j.exported.from.Login == p.author {
		site, err := p.config.Store.Site(ctx)
		if err != nil {
			return siteFailure{err}
		}
		// The first version of the format does not name its site.
		if slices.Contains([]string{"", site.ID, site.RestoredFrom}, j.exported.from.Site) {
			return skipOwnExport
		}
	}
	return p.takeBack(ctx, ids)
}

func (p *pipeline) takeBack(ctx context.Context, ids []blog.PostID) error {
	if p.config.DryRun {
		return nil
	}
	for _, id := range ids {
		if err := p.config.Posts.Undo(ctx, p.author, id); err != nil {
			return siteFailure{err}
		}
	}
	return nil
}
