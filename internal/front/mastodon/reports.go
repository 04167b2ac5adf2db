package mastodon

import (
	"cmp"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/moderation"
)

func (h *handler) reportRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: v1 + "/reports", Access: actor, Class: ratelimit.Report, Scope: "write:reports", Handle: h.report},
	}
}

const maxReportedStatuses = 10

// report files one of the site's reports for each status, since those name only one.
func (h *handler) report(w http.ResponseWriter, r *route.Request) error {
	accused, err := h.userOf(r, r.Params.Word("account_id"))
	if err != nil {
		return err
	}
	ids := listParam(r, "status_ids")
	if len(ids) > maxReportedStatuses {
		return invalid("a report can name up to %d posts; choose the worst, and send it again", maxReportedStatuses)
	}
	refs := make([]statusRef, max(len(ids), 1))
	for i, id := range ids {
		if refs[i], err = h.statusRefOf(r.Context(), id); err != nil {
			return err
		}
	}
	comment, category := r.Params.Text("comment"), r.Params.Word("category")
	var filed blog.Report
	for _, ref := range refs {
		if filed, err = h.Moderation.Report(r.Context(), r.Caller, moderation.Complaint{
			Accused: accused.Login, PostAuthor: ref.post.Author, Post: ref.post.ID, Comment: ref.comment, Reason: cmp.Or(comment, category),
		}); err != nil {
			return err
		}
	}
	accounts, err := present(h, r, (*presenter).accounts, accused)
	if err != nil {
		return err
	}
	return writeJSON(w, object{
		"id": spellID(filed.ID), "created_at": timestamp(filed.ID.Time()), "target_account": accounts[0], "status_ids": append([]string{}, ids...),
		"comment": comment, "category": cmp.Or(category, "other"), "action_taken": false, "action_taken_at": nil, "forwarded": false, "rule_ids": nil,
	})
}
