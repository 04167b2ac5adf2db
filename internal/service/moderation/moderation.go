// Package moderation holds the rules for reports, which members make and moderators settle.
package moderation

import (
	"context"
	"iter"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		AddReport(ctx context.Context, report blog.Report) error
		Reports(ctx context.Context, after blog.ID, limit int) ([]blog.Report, error)
		AddEvidence(ctx context.Context, report blog.ID, evidence blog.Evidence, pictures [][]byte) error
		Evidence(ctx context.Context, report blog.ID) (blog.Evidence, bool, error)
		EvidencePicture(ctx context.Context, report blog.ID, position int) ([]byte, error)
		Avatar(ctx context.Context, login blog.Login) ([]byte, error)
		Report(ctx context.Context, id blog.ID) (blog.Report, bool, error)
		DeleteReport(ctx context.Context, id blog.ID) error
	}
	Accounts interface {
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	}
	Posts     *post.Service
	Reactions *reaction.Service
	Audit     *audit.Log
	Outbox    *outbox.Outbox
	Now       func() time.Time
}

// Service applies the rules.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Complaint is a report as someone sent it.
type Complaint struct {
	Accused blog.Login
	// Post, if set, is one of the accused's that the reporter may see, or could but for a block.
	// With Comment it is the post of PostAuthor on which the accused wrote that.
	PostAuthor blog.Login
	Post       blog.PostID
	Comment    blog.ID
	Reason     string
}

// Report files a complaint for the moderators, with a copy of what it is about.
func (s *Service) Report(ctx context.Context, reporter blog.User, complaint Complaint) (blog.Report, error) {
	accused, err := s.config.Accounts.Get(ctx, complaint.Accused, blog.UnknownLogin)
	if err != nil {
		return blog.Report{}, err
	}
	if err := blog.CheckText("reason", complaint.Reason, blog.MaxReasonLength); err != nil {
		return blog.Report{}, err
	}
	var about subject
	switch {
	case !complaint.Comment.IsZero():
		about, err = s.comment(ctx, reporter, accused, complaint)
	case !complaint.Post.IsZero():
		about, err = s.post(ctx, reporter, accused, complaint.Post)
	default:
		about, err = s.person(ctx, accused)
	}
	if err != nil {
		return blog.Report{}, err
	}
	report := blog.Report{
		ID: blog.NewID(s.config.Now()), Reporter: reporter.Login, Accused: accused.Login, Reason: complaint.Reason,
		PostAuthor: about.post.Author, Post: about.post.ID, Comment: complaint.Comment,
	}
	ctx = context.WithoutCancel(ctx)
	news := blog.News{Type: blog.ReportNews, Login: report.Reporter, Other: report.Accused, Post: about.post, Item: report.ID}
	return report, s.config.Outbox.Tell(ctx, news, func() error {
		if err := s.config.Store.AddReport(ctx, report); err != nil {
			return err
		}
		return s.config.Store.AddEvidence(ctx, report.ID, about.Evidence, about.pictures)
	})
}

// Case is a report as a moderator sees it.
type Case struct {
	blog.Report
	// Evidence is nil if none was kept.
	Evidence *blog.Evidence
}

// Open yields a moderator the reports that are not settled, oldest first, from the one after an id.
func (s *Service) Open(ctx context.Context, viewer blog.User, after blog.ID) iter.Seq2[blog.Report, error] {
	return blog.Walk(after, func(r blog.Report) blog.ID { return r.ID }, func(after blog.ID, limit int) ([]blog.Report, error) {
		if err := viewer.CheckModerator(); err != nil {
			return nil, err
		}
		return s.config.Store.Reports(ctx, after, limit)
	})
}

// Cases is Open with each report's evidence.
func (s *Service) Cases(ctx context.Context, viewer blog.User, after blog.ID) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		for report, err := range s.Open(ctx, viewer, after) {
			if err != nil {
				yield(Case{}, err)
				return
			}
			if !yield(s.caseOf(ctx, report)) {
				return
			}
		}
	}
}

// Settle lets a moderator close a report. Repeating it is harmless.
func (s *Service) Settle(ctx context.Context, actor blog.User, id blog.ID) error {
	if err := actor.CheckModerator(); err != nil {
		return err
	}
	report, found, err := s.config.Store.Report(ctx, id)
	if !found {
		return err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.ReportSettled, Subject: report.Accused, Detail: id.String()}); err != nil {
		return err
	}
	return s.config.Store.DeleteReport(ctx, id)
}
