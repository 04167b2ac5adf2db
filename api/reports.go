package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/moderation"
)

type reportJSON struct {
	ID       blog.ID    `json:"id"`
	Login    blog.Login `json:"login"`
	Username blog.Login `json:"username"`
	// Post is empty in a report of a person.
	Post   string `json:"post"`
	Reason string `json:"reason"`
	// Comment is Username's, on that post of PostLogin's.
	Comment   blog.ID       `json:"comment,omitzero"`
	PostLogin blog.Login    `json:"post_login,omitzero"`
	Evidence  *evidenceJSON `json:"evidence,omitzero"`
}

type evidenceJSON struct {
	DisplayName string              `json:"display_name"`
	Text        string              `json:"text"`
	Images      []evidenceImageJSON `json:"images"`
}

type evidenceImageJSON struct {
	URL string `json:"url"`
	Alt string `json:"alt"`
}

func toCaseJSON(c moderation.Case) reportJSON {
	shown := toReportJSON(c.Report)
	if c.Evidence == nil {
		return shown
	}
	shown.Evidence = &evidenceJSON{DisplayName: c.Evidence.DisplayName, Text: c.Evidence.Text, Images: []evidenceImageJSON{}}
	for position, alt := range c.Evidence.Alts {
		shown.Evidence.Images = append(shown.Evidence.Images, evidenceImageJSON{URL: c.PicturePath(position), Alt: alt})
	}
	return shown
}

func toReportJSON(report blog.Report) reportJSON {
	shown := reportJSON{ID: report.ID, Login: report.Reporter, Username: report.Accused, Reason: report.Reason, Comment: report.Comment, PostLogin: report.PostAuthor}
	if !report.Post.IsZero() {
		shown.Post = report.Post.String()
	}
	return shown
}

func (h *handler) createReport(w http.ResponseWriter, r *route.Request) (err error) {
	complaint := moderation.Complaint{Reason: r.Params.Text("reason")}
	if complaint.Accused, err = r.Params.Login("username"); err != nil {
		return err
	}
	if complaint.Post, err = r.Params.PostID("post"); err != nil {
		return err
	}
	if complaint.Comment, err = r.Params.ID("comment"); err != nil {
		return err
	}
	if r.Params.Word("post_login") != "" {
		if complaint.PostAuthor, err = r.Params.Login("post_login"); err != nil {
			return err
		}
	}
	report, err := h.Moderation.Report(r.Context(), r.Caller, complaint)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, toReportJSON(report))
}

func (h *handler) listReports(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	return writeList(w, r, h.Moderation.Cases(r.Context(), r.Caller, after), func(c moderation.Case) (any, string) {
		return toCaseJSON(c), c.ID.String()
	})
}

func (h *handler) getEvidence(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	data, err := h.Moderation.Picture(r.Context(), r.Caller, id, r.PathIndex("n"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", http.DetectContentType(data))
	w.Header().Set("Cache-Control", "private, no-store")
	return route.Observe(w).WriteWhole(data)
}

func (h *handler) settleReport(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	return noContent(w, h.Moderation.Settle(r.Context(), r.Caller, id))
}
