package web

import (
	"cmp"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/words"
)

const (
	reportsPath    = adminPath + "/reports"
	reportsPerPage = 20
)

func (h *handler) reportRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/app/people/{login}/report", Access: actor, Class: read, Handle: h.show(h.reportPage)},
		{Method: "POST", Path: "/app/people/{login}/report", Access: actor, Class: ratelimit.Report, Handle: h.report},
		{Method: "GET", Path: reportsPath, Access: actor, Class: read, Handle: h.show(h.reportsPage)},
		{Method: "POST", Path: reportsPath + "/{report}/settle", Access: actor, Class: write, Handle: h.settleReport},
	}
}

// complaint is the form for a report.
type complaint struct {
	moderation.Complaint
	About person
}

func (h *handler) complaintOf(r *route.Request) (c complaint, err error) {
	if c.About.User, err = h.pathUser(r); err != nil {
		return c, err
	}
	c.Accused, c.Reason = c.About.Login, tidy(r.Params.Text("reason"))
	if c.Post, err = r.Params.PostID("post"); err != nil {
		return c, err
	}
	if c.Comment, err = r.Params.ID("comment"); err != nil {
		return c, err
	}
	if !c.Comment.IsZero() {
		c.PostAuthor, err = r.Params.Login("post_login")
	}
	return c, err
}

// SubjectPath is where the comment, the post or the person is shown.
func (c complaint) SubjectPath() string {
	switch {
	case c.Post.IsZero():
		return c.About.Path()
	case c.Comment.IsZero():
		return refPath(c.post())
	}
	return commentLink(c.post(), c.Comment)
}

func (c complaint) post() blog.PostRef {
	return blog.PostRef{Author: cmp.Or(c.PostAuthor, c.Accused), ID: c.Post}
}

func (c complaint) page() page { return page{Template: "report", Title: words.New("Report"), Data: c} }

func (h *handler) reportPage(r *route.Request) (page, error) {
	c, err := h.complaintOf(r)
	return c.page(), err
}

func (h *handler) report(w http.ResponseWriter, r *route.Request) error {
	c, err := h.complaintOf(r)
	if err != nil {
		return err
	}
	if _, err := h.Moderation.Report(r.Context(), r.Caller, c.Complaint); err != nil {
		return refusedForm{err, c.page()}
	}
	// What a block hides can be reported, but not returned to.
	if !c.Comment.IsZero() {
		if address, err := h.threadPageOf(r, c.post(), c.Comment); err == nil {
			return showAt(w, address, commentElement(c.Comment), "reported")
		}
	} else if !c.Post.IsZero() {
		if _, err := h.Posts.Get(r.Context(), r.Caller, c.Accused, c.Post); err == nil {
			return confirmAt(w, c.SubjectPath(), "reported")
		}
	}
	return confirmAt(w, c.About.Path(), "reported")
}

// reportList is one page of the reports that are not settled.
type reportList struct {
	Cases []reportCase
	Next  string
}

// reportCase is a report, with what it is about as that is now.
type reportCase struct {
	moderation.Case
	About contact
	// Card is nil if the report is of a person, or its post is gone or not shown to the caller.
	Card *card
	// ReportedComment is nil unless the report is of a comment that is still there, under a Card.
	ReportedComment *comment
	// IsRemovable means that the post or the comment is still there, whether or not it is shown.
	IsRemovable bool
}

// RemovePath is the form for removing the post or the comment.
func (c reportCase) RemovePath() string {
	post := blog.PostRef{Author: c.PostAuthor, ID: c.Post}
	if c.Comment.IsZero() {
		return postAppPath(post) + "/delete"
	}
	return comment{Comment: blog.Comment{Post: post, ID: c.Comment}}.DeletePath()
}

func (h *handler) isRemovable(r *route.Request, report blog.Report) (bool, error) {
	post := blog.PostRef{Author: report.PostAuthor, ID: report.Post}
	if report.Comment.IsZero() {
		return h.Posts.IsRemovable(r.Context(), r.Caller, post)
	}
	return h.Reactions.IsRemovable(r.Context(), r.Caller, post, report.Comment)
}

func (c reportCase) ReporterPath() string { return profilePath(c.Reporter) }

func (h *handler) reportsPage(r *route.Request) (page, error) {
	after, err := r.Params.ID("after")
	if err != nil {
		return page{}, err
	}
	var open reportList
	for report, err := range h.Moderation.Cases(r.Context(), r.Caller, after) {
		if err != nil {
			return page{}, err
		}
		if len(open.Cases) == reportsPerPage {
			open.Next = "?after=" + open.Cases[reportsPerPage-1].ID.String()
			break
		}
		// NotFound is an account whose deletion has yet to erase its reports.
		if shown, err := h.caseOf(r, report); err == nil {
			open.Cases = append(open.Cases, shown)
		} else if blog.CodeOf(err) != blog.NotFound {
			return page{}, err
		}
	}
	return page{Template: "reports", Title: words.New("Reports"), Section: "admin", Data: open}, nil
}

func (h *handler) caseOf(r *route.Request, report moderation.Case) (reportCase, error) {
	accused, err := h.Accounts.Profile(r.Context(), r.Caller, report.Accused)
	visit := h.visitOf(r)
	visit.item = "-in-" + report.ID.String()
	shown := reportCase{Case: report, About: contact{person: person{accused}, IsCaller: accused.Login == r.Caller.Login, Visit: visit}}
	if err != nil {
		return shown, err
	}
	if report.Post.IsZero() {
		return shown, nil
	}
	if shown.IsRemovable, err = h.isRemovable(r, report.Report); err != nil {
		return shown, err
	}
	seen, err := h.Posts.Get(r.Context(), r.Caller, report.PostAuthor, report.Post)
	if err != nil {
		return shown, blog.IgnoreNotFound(err)
	}
	shown.Card = &card{Post: seen.Post, By: person{seen.By}, Visit: visit}
	if report.Comment.IsZero() {
		return shown, nil
	}
	reported, err := h.Reactions.GetToReport(r.Context(), r.Caller, seen.Ref(), report.Comment)
	if err != nil {
		return shown, blog.IgnoreNotFound(err)
	}
	shown.ReportedComment = &comment{reported.Comment, person{reported.By}, visit}
	return shown, nil
}

func (h *handler) settleReport(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("report")
	if err != nil {
		return err
	}
	if err := h.Moderation.Settle(r.Context(), r.Caller, id); err != nil {
		return err
	}
	return confirmNear(w, r, reportsPath, "settled")
}
