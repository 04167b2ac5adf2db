package importer

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// addOriginals gives the posts that a job's pictures have made before the originals that they lack.
func (p *pipeline) addOriginals(ctx context.Context, j *job, identity fingerprint, pictures []fingerprint) error {
	if p.config.DryRun {
		return nil
	}
	add := func(identity fingerprint, uploads [][]byte) error {
		for _, id := range p.ledger.standing(identity) {
			added, err := p.config.Posts.AddOriginals(ctx, blog.PostRef{Author: p.author, ID: id}, uploads)
			if err != nil {
				return stopFor(err)
			}
			j.gaveOriginals = j.gaveOriginals || added
		}
		return nil
	}
	if len(p.ledger.standing(identity)) > 0 {
		return add(identity, j.originals())
	}
	if j.exported != nil {
		return nil
	}
	for i, still := range j.stills() {
		if err := add(pictures[i], [][]byte{still}); err != nil {
			return err
		}
	}
	return nil
}

// originals is uploads, with nil for a picture that an export has only as it was served.
func (j *job) originals() [][]byte {
	originals := slices.Clone(j.draft.Uploads)
	for i := range originals {
		if j.exported != nil && (len(j.exported.Images) != len(originals) || j.exported.Images[i].Original == "") {
			originals[i] = nil
		}
	}
	return originals
}
