package web

import (
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

func (h *handler) home(w http.ResponseWriter, r *route.Request) error {
	switch {
	case isSignedIn(r):
		renewSession(w, r)
		return h.show(h.feedPage)(w, r)
	case h.Gateway && r.IsVouchedFor() && h.Signup != account.SignupClosed:
		return seeOther(w, signInPath)
	default:
		return h.show(h.frontPage)(w, r)
	}
}

// ownFeed has a Wall of Everyone's posts only while it has none of its own.
type ownFeed struct {
	stream
	Wall []card
}

func (h *handler) feedPage(r *route.Request) (_ page, err error) {
	var shown ownFeed
	if shown.stream, err = h.streamOf(r, h.Home.WithReposts(r.Context(), r.Caller)); err != nil {
		return page{}, err
	}
	if shown.IsFirst && len(shown.Cards) == 0 {
		shown.Wall, err = h.wall(r)
	}
	return page{Template: "feed", Title: words.New("Your feed"), Section: "feed", Data: shown}, err
}

// newerPosts lists the ids that a feed page lacks. /events has no replay, and
// does not tell of deletions, so the page only takes it as a cue to ask.
func (h *handler) newerPosts(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.PostID("after")
	if err != nil {
		return err
	}
	found, err := h.Home.Of(r.Context(), r.Caller)(blog.PageQuery{Limit: blog.DefaultPageLimit, After: after})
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
	return page{Template: "front", Title: words.New("Pictures from people you choose"), Data: cards}, err
}

// year is the posts of one earlier year's day.
type year struct {
	Ago   int
	Cards []card
}

func (h *handler) memoriesPage(r *route.Request) (page, error) {
	today, err := r.Params.Day(h.Now())
	if err != nil {
		return page{}, err
	}
	posts, err := h.Home.Of(r.Context(), r.Caller).OnThisDay(today)
	if err != nil {
		return page{}, err
	}
	cards, err := h.cardsOf(r, posts...)
	var years []year
	for _, post := range cards {
		if ago := today.Year() - post.ID.Time().In(today.Location()).Year(); len(years) == 0 || years[len(years)-1].Ago != ago {
			years = append(years, year{Ago: ago})
		}
		years[len(years)-1].Cards = append(years[len(years)-1].Cards, post)
	}
	return page{Template: "memories", Title: words.New("On this day"), Section: "feed", Data: years}, err
}
