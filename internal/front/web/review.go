package web

import (
	"fmt"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	reviewPath     = adminPath + "/review"
	applicantsPath = adminPath + "/applicants"
)

func (h *handler) reviewRoutes() []route.Route {
	chosen := []string{chosenParam}
	onPosts := map[string]bulkAction{"release": {h.release, "released"}, "reject": {h.reject, "rejected"}}
	onApplicants := map[string]bulkAction{
		"admit": {onLogin(h.Accounts.AdmitApplicant), "admitted"}, "decline": {onLogin(h.Accounts.DeclineApplicant), "declined"},
	}
	return []route.Route{
		{Method: "GET", Path: reviewPath, Access: actor, Class: read, Handle: h.show(h.reviewPage)},
		{Method: "POST", Path: reviewPath, Access: actor, Class: write, Lists: chosen, Handle: forChosen(reviewPath, onPosts)},
		{Method: "GET", Path: applicantsPath, Access: actor, Class: read, Handle: h.show(h.applicantsPage)},
		{Method: "POST", Path: applicantsPath, Access: actor, Class: write, Lists: chosen, Handle: forChosen(applicantsPath, onApplicants)},
	}
}

func (h *handler) reviewPage(r *route.Request) (page, error) {
	held, err := h.streamOf(r, func(query blog.PageQuery) (blog.Page, error) { return h.Posts.Held(r.Context(), r.Caller, query) })
	return page{Template: "review", Title: words.New("Review"), Section: "admin", Data: held}, err
}

// Choice names the post as the moderator sees it, so that what its author changes later is not released unseen.
func (c card) Choice() string {
	return fmt.Sprint(c.Author, " ", c.ID, " ", c.EditedAt.Format(time.RFC3339Nano))
}

var errNoChoice = blog.Errorf(blog.InvalidParameter, "that is not one of the list's posts")

func parseChoice(choice string) (ref blog.PostRef, editedAt time.Time, err error) {
	fields := strings.Fields(choice)
	if len(fields) != 3 {
		return ref, editedAt, errNoChoice
	}
	if ref, err = parseRef(fields[0], fields[1]); err != nil {
		return ref, editedAt, err
	}
	if editedAt, err = time.Parse(time.RFC3339, fields[2]); err != nil {
		return ref, editedAt, errNoChoice
	}
	return ref, editedAt, nil
}

func (h *handler) release(r *route.Request, choice string) error {
	ref, editedAt, err := parseChoice(choice)
	if err != nil {
		return err
	}
	return h.Posts.Release(r.Context(), r.Caller, ref, &editedAt)
}

func (h *handler) reject(r *route.Request, choice string) error {
	ref, _, err := parseChoice(choice)
	if err != nil {
		return err
	}
	return h.Posts.Reject(r.Context(), r.Caller, ref)
}

func (h *handler) applicantsPage(r *route.Request) (page, error) {
	waiting, err := listingOf(r, h.Accounts.Applicants, func(a blog.Application) blog.ID { return a.ID })
	return page{Template: "applicants", Title: words.New("Applicants"), Section: "admin", Data: waiting}, err
}
