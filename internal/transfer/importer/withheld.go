package importer

import (
	"context"
	"fmt"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// withheld is why an archive's pictures are not to be posted. They are still
// read, as an earlier import may have posted them.
type withheld struct {
	reason error
	// isCarousel is set for a whole post, whose pictures have their own lines in the summary.
	isCarousel bool
}

// withheldItem returns false for a carousel that there is no need to look for.
func (l *listing) withheldItem(entry layout.Entry) (_ item, isNeeded bool) {
	isCarousel := len(entry.Files) > 1
	found := item{name: l.items[entry.Files[0].ID].unarranged.name, verdict: entry.Err}
	if !l.authorHasPosts || !layout.IsWithheld(entry.Err) {
		return found, !isCarousel
	}
	for _, each := range entry.Files {
		if l.items[each.ID].unarranged.verdict != nil {
			return found, !isCarousel
		}
	}
	found.verdict, found.withheld = nil, &withheld{entry.Err, isCarousel}
	for _, each := range entry.Files {
		found.pictures = append(found.pictures, l.items[each.ID].unarranged.reserve())
	}
	return found, true
}

// recordWithheld is for when all other jobs have ended, since any of them may
// be a copy of the same picture that is meant to be a post.
func (p *pipeline) recordWithheld(ctx context.Context, j *job, summary *Summary) error {
	ids, reason := p.ledger.standing(j.identity), j.withheld.reason
	switch {
	case j.err != nil || len(ids) == 0 || p.ledger.isWanted(j.identity):
		if !j.withheld.isCarousel {
			summary.record(j.place, j.name, reason)
		}
	case layout.IsDoubt(reason):
		summary.record(j.place, j.name, skipPosted)
	case p.ledger.isInDoubt(ids):
		// Otherwise publishing the earlier import would show it.
		summary.record(j.place, j.name, reason)
		return p.takeBack(ctx, ids)
	default:
		// The reason is not wrapped, as this is a failure and no skip.
		summary.record(j.place, j.name, fmt.Errorf("%s, but an earlier import posted it; to take it back, delete %s", reason.Error(), p.pathOf(ids[0])))
	}
	return nil
}

// checkExposure fails a job whose pictures an earlier import showed more openly than their source does.
func (p *pipeline) checkExposure(j *job, identities []fingerprint) error {
	for _, identity := range identities {
		for _, id := range p.ledger.standing(identity) {
			switch earlier, isUnedited := p.ledger.asImported[id]; {
			case !isUnedited:
			case earlier.widest < j.visibility:
				return fmt.Errorf("its visibility is %s, but an earlier import posted it more widely; edit or delete %s", j.visibility, p.pathOf(id))
			case !earlier.isCovered && j.cover.IsCovered():
				return fmt.Errorf("it is covered, but an earlier import posted it uncovered; edit or delete %s", p.pathOf(id))
			}
		}
	}
	return nil
}

func (p *pipeline) pathOf(id blog.PostID) string {
	return "/@" + url.PathEscape(string(p.author)) + "/" + id.String()
}
