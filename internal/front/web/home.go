package web

import (
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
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
	case h.Gateway && r.IsVouchedFor() && h.Signup != account.SignupClosed:
		return seeOther(w, signInPath)
	default:
		return h.show(h.frontPage)(w, r)
	}
}

// streamOf reads the page of a list that the request asks for.
func (h *handler) streamOf(r *route.Request, list func(blog.PageQuery) (blog.Page, error)) (stream, error) {
	before, err := r.Params.PostID("before")
	if err != nil {
		return stream{}, err
	}
	query := blog.PageQuery{Limit: blog.DefaultPageLimit, Before: before}
	found, err := list(query)
	if err != nil {
		return stream{}, err
	}
	cards, err := h.cardsOf(r, found.Posts...)
	return newStream(query, found, cards), err
}

// ownFeed has a Wall of Everyone's posts only while it has none of its own.
type ownFeed struct {
	stream
	Wall []card
}

func (h *handler) feedPage(r *route.Request) (_ page, err error) {
	var shown ownFeed
	shown.stream, err = h.streamOf(r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Feed.Page(r.Context(), r.Caller, feed.Home, query)
	})
	if err != nil {
		return page{}, err
	}
	if shown.IsFirst && len(shown.Cards) == 0 {
		shown.Wall, err = h.wall(r)
	}
	return page{Template: "feed", Title: "Your feed", Section: "feed", Data: shown}, err
}

// newerPosts lists the ids that a feed page lacks. /events has no replay, and
// does not tell of deletions, so the page only takes it as a cue to ask.
func (h *handler) newerPosts(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.PostID("after")
	if err != nil {
		return err
	}
	found, err := h.Feed.Page(r.Context(), r.Caller, feed.Home, blog.PageQuery{Limit: blog.DefaultPageLimit, After: after})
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

func (h *handler) frontPage(r *route.Request) (page, error) {
	cards, err := h.wall(r)
	return page{Template: "front", Title: "Pictures from people you choose", Data: cards}, err
}
