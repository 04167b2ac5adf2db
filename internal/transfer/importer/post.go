package importer

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/service/post"
)

// post decodes a job's pictures and stores them, unless they have been before.
func (p *pipeline) post(ctx context.Context, j *job) error {
	draft := post.Draft{Uploads: j.uploads}
	var identity fingerprint
	if j.exported == nil {
		identity = fingerprintOf(j.uploads[0])
	} else {
		identity = fingerprintIn(j.exported.ID, j.exported.author)
		draft.Caption = j.exported.Caption
		for _, image := range j.exported.Images {
			draft.Alts = append(draft.Alts, image.Alt)
		}
	}
	if err := p.ledger.claim(identity, j.name); err != nil {
		return err
	}
	prepared, err := p.config.Posts.Prepare(ctx, p.author, draft)
	if err != nil || p.config.DryRun {
		return err
	}
	prepared.Post.ID = identity.postID(p.author, j.date(prepared.TakenAt, p.config.Now()))
	if err := p.config.Posts.Insert(ctx, prepared.Post, prepared.Files); err != nil {
		return siteFailure{err}
	}
	return nil
}

var (
	// A date before the first photograph is a camera's nonsense, and one before 1582 fits no id.
	earliestPhoto = time.Date(1826, 1, 1, 0, 0, 0, 0, time.UTC)
	// Programs that know no file time write the epoch of Unix or of zip, in any time zone.
	earliestFileTime = time.Date(1980, 1, 3, 0, 0, 0, 0, time.UTC)
)

// date returns the first believable one of the job's dates.
func (j *job) date(takenAt, now time.Time) time.Time {
	if j.exported != nil {
		takenAt = j.exported.PostedAt
	}
	switch {
	case takenAt.After(earliestPhoto) && !takenAt.After(now):
		return takenAt
	case j.modified.After(earliestFileTime) && !j.modified.After(now):
		return j.modified
	}
	return j.listedAt
}

// siteFailure is an error that the next picture would meet too.
type siteFailure struct{ error }

func (f siteFailure) Unwrap() error { return f.error }
