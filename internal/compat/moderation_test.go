package compat

import (
	"errors"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	evidence        = blog.Evidence{DisplayName: "Ada", Text: "It's 'as it was'\n🌊", Alts: []string{"A harbour"}}
	evidencePicture = []byte("picture\x00\xff\n")
	dismissed       = blog.Notification{ID: blog.PostIDAt(yearsAhead, [8]byte{1}), To: "pia", From: "lou", Type: blog.ApprovalNotification, Dismissed: true}
)

// fillModeration comes last, since it suspends gone.
func fillModeration(t *testing.T, s *app.Site) {
	ctx := t.Context()
	testenv.Check(t, s.Store.AddEvidence(ctx, report.ID, evidence, [][]byte{evidencePicture}))
	aboutGone := blog.Report{ID: blog.NewID(longAgo), Reporter: "ada", Accused: "gone"}
	testenv.Check(t, s.Store.AddReport(ctx, aboutGone))
	testenv.Check(t, s.Store.AddEvidence(ctx, aboutGone.ID, blog.Evidence{Text: "gone", Alts: []string{"gone"}}, [][]byte{evidencePicture}))
	_, err := s.Store.AddNotification(ctx, dismissed)
	testenv.Check(t, err)
	testenv.Check(t, s.Store.DismissNotification(ctx, dismissed))
	testenv.Check(t, s.Accounts.SetSuspended(ctx, blog.Operator, "gone", true))
	// A suspension removes pointers, but a deletion must also find those that are left.
	for post, err := range blog.WalkPosts(ctx, "gone", s.Store.Posts) {
		testenv.Check(t, errors.Join(err, s.Store.AddListed(ctx, []blog.PostRef{post.Ref()})))
		for _, tag := range blog.Tags(post.Caption) {
			testenv.Check(t, s.Store.AddTag(ctx, tag, post.Ref()))
		}
	}
	testenv.Check(t, s.Accounts.SetRole(ctx, blog.Operator, "gone", blog.Admin))
}

func wantModeration(t *testing.T, s *app.Site) {
	ctx := t.Context()
	cases, err := blog.Collect(s.Moderation.Cases(ctx, blog.Operator, blog.ID{}))
	testenv.Check(t, err)
	wantEqual(t, "the cases", cases, []moderation.Case{{Report: report, Evidence: &evidence}})
	picture, err := s.Moderation.Picture(ctx, blog.Operator, report.ID, 0)
	testenv.Check(t, err)
	wantEqual(t, "the picture that was reported", picture, evidencePicture)
	stored, _, err := s.Store.Notification(ctx, "pia", dismissed.ID)
	testenv.Check(t, err)
	wantEqual(t, "a dismissed notification", stored, dismissed)
}
