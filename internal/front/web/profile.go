package web

import (
	"context"
	"iter"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/words"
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
	// Rings means that the caller is told of the owner's posts.
	Rings bool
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
	p := profile{Owner: owner, Numbers: seen.Numbers, Tab: tab, Withheld: seen.Withheld}
	if owner.Subscribed {
		p.Rings, err = h.Relations.Rings(r.Context(), r.Caller.Login, seen.Login)
	}
	return p, err
}

func (h *handler) profilePage(r *route.Request) (page, error) {
	p, err := h.pathProfile(r, "posts")
	owner := p.Owner
	if err != nil {
		return page{}, err
	}
	if p.Withheld {
		return p.page(words.Verbatim(owner.Name())), nil
	}
	query, err := pageQuery(r, postsPerGrid)
	if err != nil {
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
	p.Posts = newStream(query, found, cards)
	p.Posts.keepSearch(p.Query)
	shown := p.page(words.Verbatim(owner.Name()))
	shown.Preview = &linkPreview{URL: r.Origin() + owner.Path(), Description: words.Verbatim(owner.Bio)}
	if len(cards) > 0 {
		shown.Preview.illustrate(r.Origin(), cards[0])
	}
	return shown, nil
}

// linkedPage is a profile's tab for one of its lists of people.
func (h *handler) linkedPage(tab string, name words.Text, listOf func(owner blog.Login) blog.List) func(*route.Request) (page, error) {
	return func(r *route.Request) (page, error) {
		p, err := h.pathProfile(r, tab)
		owner := p.Owner
		if err != nil {
			return page{}, err
		}
		if p.Withheld {
			return p.page(words.New("%s of %s", name, owner.Name())), nil
		}
		p.People, err = h.listPeople(r, h.entryOf, func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
			return h.Relations.List(ctx, viewer, listOf(owner.Login), after)
		})
		p.People.AreOwnFollowers = listOf(owner.Login) == blog.Subscription.To(r.Caller.Login)
		return p.page(words.New("%s of %s", name, owner.Name())), err
	}
}

func (p profile) page(title words.Text) page {
	shown := page{Template: "profile", Title: title, Data: p}
	if !p.Owner.Private {
		shown.Atom = p.Owner.AtomPath()
	}
	if p.Owner.IsCaller {
		shown.Section = "profile"
	}
	return shown
}
