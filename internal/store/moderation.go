package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Invites holds invitations.
type Invites interface {
	// AddInvite reports false if there is one of that id.
	AddInvite(ctx context.Context, invite blog.Invite) (bool, error)
	// ReplaceInvite stores the uses spent. It reports false if the stored invitation is not at oldRevision.
	ReplaceInvite(ctx context.Context, invite blog.Invite, oldRevision int64) (bool, error)
	Invite(ctx context.Context, id string) (invite blog.Invite, found bool, err error)
	// Invites returns them all, in no stated order.
	Invites(ctx context.Context) ([]blog.Invite, error)
	DeleteInvite(ctx context.Context, id string) error
}

// Reports holds the reports that are not yet settled.
type Reports interface {
	AddReport(ctx context.Context, report blog.Report) error
	// AddEvidence takes a picture for each of the Alts. It does nothing if the report has been deleted.
	AddEvidence(ctx context.Context, report blog.ID, evidence blog.Evidence, pictures [][]byte) error
	Evidence(ctx context.Context, report blog.ID) (evidence blog.Evidence, found bool, err error)
	// EvidencePicture returns no data if there is none.
	EvidencePicture(ctx context.Context, report blog.ID, position int) ([]byte, error)
	Report(ctx context.Context, id blog.ID) (report blog.Report, found bool, err error)
	// Reports pages through them, oldest first.
	Reports(ctx context.Context, after blog.ID, limit int) ([]blog.Report, error)
	// DeleteReport deletes its evidence too.
	DeleteReport(ctx context.Context, id blog.ID) error
}
