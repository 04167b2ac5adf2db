package web

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// stream is one page of posts.
type stream struct {
	Cards []card
	// IsFirst means that no newer posts were skipped.
	IsFirst bool
	// Next is the URL of the older posts, if there are any.
	Next string
}

func newStream(query blog.PageQuery, found blog.Page, cards []card) stream {
	posts := stream{Cards: cards, IsFirst: query.Before.IsZero()}
	if found.HasOlder && len(found.Posts) > 0 {
		posts.Next = "?before=" + found.Posts[len(found.Posts)-1].ID.String()
	}
	return posts
}

func (h *handler) home(w http.ResponseWriter, r *route.Request) error {
	switch {
	case isSignedIn(r):
		return h.show(h.feedPage)(w, r)
	case h.Gateway && r.IsVouchedFor() && !h.SignupClosed:
		return seeOther(w, signInPath)
	default:
		return h.show(h.frontPage)(w, r)
	}
}

func (h *handler) feedPage(r *route.Request) (page, error) {
	before, err := r.Params.ID("before")
	if err != nil {
		return page{}, err
	}
	query := blog.PageQuery{Limit: blog.DefaultPageLimit, Before: before}
	found, err := h.Feed.HomeWithOwn(r.Context(), r.Caller.Login, query)
	if err != nil {
		return page{}, err
	}
	logins := make([]blog.Login, len(found.Posts))
	for i, post := range found.Posts {
		logins[i] = post.Author
	}
	authors, err := h.Accounts.FindAll(r.Context(), logins)
	if err != nil {
		return page{}, err
	}
	var cards []card
	for i, post := range found.Posts {
		cards = append(cards, h.cardsBy(r, authors[i], post)...)
	}
	return page{Template: "feed", Title: "Your feed", Section: "feed", Data: newStream(query, found, cards)}, nil
}

// newerPosts lists the ids that a feed page lacks. /events has no replay, and
// does not tell of deletions, so the page only takes it as a cue to ask.
func (h *handler) newerPosts(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	found, err := h.Feed.HomeWithOwn(r.Context(), r.Caller.Login, blog.PageQuery{Limit: blog.DefaultPageLimit, After: after})
	if err != nil {
		return err
	}
	ids := make([]blog.PostID, len(found.Posts))
	for i, post := range found.Posts {
		ids[i] = post.ID
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(ids)
}

// frontPage shows a stranger some recent pictures. No index holds the whole
// site's newest, so they come from the first page of people.
func (h *handler) frontPage(r *route.Request) (page, error) {
	const shown = 12
	people, err := h.listPeople(r, false, h.Accounts.All)
	if err != nil {
		return page{}, err
	}
	var cards []card
	for _, entry := range people.Entries {
		cards = append(cards, entry.Recent...)
	}
	slices.SortFunc(cards, func(a, b card) int { return b.ID.Compare(a.ID) })
	return page{Template: "front", Title: "Pictures from people you choose", Data: cards[:min(len(cards), shown)]}, nil
}
