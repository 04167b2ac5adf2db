package web

import (
	"context"
	"iter"
	"net/url"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/view"
)

// postsPerGrid fills whole rows.
const postsPerGrid = 24

// profile is a person's page, with Posts or People according to its Tab.
type profile struct {
	Owner   contact
	Numbers view.Numbers
	Tab     string
	// Query, if set, has the words that the Posts were searched for.
	Query  string
	Posts  stream
	People directory
	// Withheld means that privacy or a block keeps the tab from the caller.
	Withheld bool
}

func (h *handler) pathUser(r *route.Request) (blog.User, error) {
	login, err := r.PathLogin()
	if err != nil {
		return blog.User{}, err
	}
	return h.Accounts.Profile(r.Context(), r.Caller, login)
}

func (h *handler) pathProfile(r *route.Request, tab string) (profile, error) {
	login, err := r.PathLogin()
	if err != nil {
		return profile{}, err
	}
	seen, err := h.Views.Profile(r.Context(), r.Caller, login)
	owner := contact{person: person{seen.User}, Relationship: seen.Relationship, IsCaller: seen.Login == r.Caller.Login, Visit: h.visitOf(r)}
	return profile{Owner: owner, Numbers: seen.Numbers, Tab: tab, Withheld: seen.Withheld}, err
}

func (h *handler) profilePage(r *route.Request) (page, error) {
	p, err := h.pathProfile(r, "Posts")
	owner := p.Owner
	if err != nil {
		return page{}, err
	}
	if p.Withheld {
		return p.page(owner.Name()), nil
	}
	query := blog.PageQuery{Limit: postsPerGrid}
	if query.Before, err = r.Params.PostID("before"); err != nil {
		return page{}, err
	}
	var found blog.Page
	if p.Query = r.Params.Word("q"); p.Query != "" {
		found, err = h.Discovery.PostsWith(r.Context(), r.Caller, owner.Login, p.Query, query)
	} else {
		found, err = h.Feed.Page(r.Context(), r.Caller, feed.By(owner.Login), query)
	}
	if err != nil {
		return page{}, err
	}
	cards := h.cardsBy(r, owner.User, found.Posts...)
	if p.Posts = newStream(query, found, cards); p.Posts.Next != "" && p.Query != "" {
		p.Posts.Next += "&q=" + url.QueryEscape(p.Query)
	}
	shown := p.page(owner.Name())
	shown.Preview = &linkPreview{URL: r.Origin() + owner.Path(), Description: owner.Bio}
	if len(cards) > 0 {
		shown.Preview.illustrate(r.Origin(), cards[0])
	}
	return shown, nil
}

// linkedPage is a profile's tab for one of its lists of people.
func (h *handler) linkedPage(tab string, listOf func(owner blog.Login) blog.List) func(*route.Request) (page, error) {
	return func(r *route.Request) (page, error) {
		p, err := h.pathProfile(r, tab)
		owner := p.Owner
		if err != nil {
			return page{}, err
		}
		if p.Withheld {
			return p.page(tab + " of " + owner.Name()), nil
		}
		p.People, err = h.listPeople(r, h.entryOf, func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
			return h.Relations.List(ctx, viewer, listOf(owner.Login), after)
		})
		p.People.AreOwnFollowers = listOf(owner.Login) == blog.Subscription.To(r.Caller.Login)
		return p.page(tab + " of " + owner.Name()), err
	}
}

func (p profile) page(title string) page {
	shown := page{Template: "profile", Title: title, Data: p}
	if !p.Owner.Private {
		shown.Atom = p.Owner.AtomPath()
	}
	if p.Owner.IsCaller {
		shown.Section = "profile"
	}
	return shown
}
