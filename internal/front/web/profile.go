package web

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// postsPerGrid fills whole rows.
const postsPerGrid = 24

// profile is a person's page, with Posts or People according to its Tab.
type profile struct {
	Owner  contact
	Tab    string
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

func (h *handler) pathContact(r *route.Request) (contact, error) {
	user, err := h.pathUser(r)
	if err != nil {
		return contact{}, err
	}
	return h.contactOf(r, user)
}

func (h *handler) profilePage(r *route.Request) (page, error) {
	owner, err := h.pathContact(r)
	if err != nil {
		return page{}, err
	}
	before, err := r.Params.ID("before")
	if err != nil {
		return page{}, err
	}
	query := blog.PageQuery{Limit: postsPerGrid, Before: before}
	found, err := h.Feed.ByFor(r.Context(), r.Caller, owner.Login, query)
	if blog.CodeOf(err) == blog.Forbidden {
		return profile{Owner: owner, Tab: "Posts", Withheld: true}.page(owner.Name()), nil
	}
	if err != nil {
		return page{}, err
	}
	cards := h.cardsBy(r, owner.User, found.Posts...)
	shown := profile{Owner: owner, Tab: "Posts", Posts: newStream(query, found, cards)}.page(owner.Name())
	shown.Preview = &linkPreview{URL: r.Origin() + owner.Path(), Description: owner.Bio}
	if len(cards) > 0 {
		shown.Preview.illustrate(r.Origin(), cards[0].Cover())
	}
	return shown, nil
}

// linkedPage is a profile's tab for one of its lists of people. It leaves out
// the owner, who subscribes to themselves only to see their own posts.
func (h *handler) linkedPage(tab string, listOf func(owner blog.Login) blog.List) func(*route.Request) (page, error) {
	return func(r *route.Request) (page, error) {
		owner, err := h.pathContact(r)
		if err != nil {
			return page{}, err
		}
		people, err := h.listPeople(r, owner.IsCaller && !listOf(owner.Login).Incoming, func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
			return without(owner.Login, h.Subscriptions.List(ctx, viewer, listOf(owner.Login), after))
		})
		withheld := blog.CodeOf(err) == blog.Forbidden
		if withheld {
			err = nil
		}
		return profile{Owner: owner, Tab: tab, People: people, Withheld: withheld}.page(tab + " of " + owner.Name()), err
	}
}

func without(login blog.Login, users iter.Seq2[blog.User, error]) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		for user, err := range users {
			if user.Login != login && !yield(user, err) {
				return
			}
		}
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
