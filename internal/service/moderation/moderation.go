// Package moderation holds the rules for reports, which members make and admins settle.
package moderation

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		AddReport(ctx context.Context, report blog.Report) error
		Reports(ctx context.Context, after blog.PostID, limit int) ([]blog.Report, error)
		DeleteReport(ctx context.Context, id blog.PostID) error
	}
	Users interface {
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	}
	Posts     *post.Service
	Reactions *reaction.Service
	Now       func() time.Time
}

// Service applies the rules.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Complaint is a report as someone sent it.
type Complaint struct {
	Accused blog.Login
	// Post, if set, is one of the accused's that the reporter may see. With Comment it
	// is the post of PostAuthor on which the accused wrote that.
	PostAuthor    blog.Login
	Post, Comment blog.PostID
	Reason        string
}

// Report files a complaint for the admins.
func (s *Service) Report(ctx context.Context, reporter blog.User, complaint Complaint) (blog.Report, error) {
	accused, err := s.config.Users.Get(ctx, complaint.Accused, blog.UnknownLogin)
	if err != nil {
		return blog.Report{}, err
	}
	if err := blog.CheckText("reason", complaint.Reason, blog.MaxReasonLength); err != nil {
		return blog.Report{}, err
	}
	report := blog.Report{ID: blog.NewPostID(s.config.Now()), Reporter: reporter.Login, Accused: accused.Login, Reason: complaint.Reason}
	switch {
	case !complaint.Comment.IsZero():
		on := blog.PostRef{Author: cmp.Or(complaint.PostAuthor, accused.Login), ID: complaint.Post}
		if on.ID.IsZero() {
			return blog.Report{}, blog.Errorf(blog.InvalidParameter, "a report of a comment needs the post that it is on")
		}
		comment, err := s.config.Reactions.GetComment(ctx, reporter, on, complaint.Comment)
		if err != nil || comment.Login != accused.Login {
			return blog.Report{}, cmp.Or(err, blog.Errorf(blog.InvalidParameter, "%q did not write this comment", accused.Login))
		}
		report.PostAuthor, report.Post, report.Comment = comment.Post.Author, on.ID, comment.ID
	case !complaint.Post.IsZero():
		if _, err := s.config.Posts.Get(ctx, reporter, accused.Login, complaint.Post); err != nil {
			return blog.Report{}, err
		}
		report.PostAuthor, report.Post = accused.Login, complaint.Post
	}
	return report, s.config.Store.AddReport(ctx, report)
}

// Reports yields an admin the reports that are not settled, oldest first, from the one after an id.
func (s *Service) Reports(ctx context.Context, viewer blog.User, after blog.PostID) iter.Seq2[blog.Report, error] {
	return blog.Walk(after, func(r blog.Report) blog.PostID { return r.ID }, func(after blog.PostID, limit int) ([]blog.Report, error) {
		if err := viewer.CheckAdmin(); err != nil {
			return nil, err
		}
		return s.config.Store.Reports(ctx, after, limit)
	})
}

// Settle lets an admin close a report. Repeating it is harmless.
func (s *Service) Settle(ctx context.Context, actor blog.User, id blog.PostID) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	return s.config.Store.DeleteReport(ctx, id)
}
