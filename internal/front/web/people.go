package web

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/words"
)

const (
	peoplePerPage  = 18
	postsPerPerson = 3
	// lookupParallelism keeps one page from taking all the feed's turns at the store.
	lookupParallelism = 4
)

// contact is a person and where the caller stands with them.
type contact struct {
	person
	relation.Relationship
	IsCaller bool
	Visit    visit
}

func (h *handler) contactOf(r *route.Request, user blog.User) (c contact, err error) {
	c = contact{person: person{user}, IsCaller: user.Login == r.Caller.Login, Visit: h.visitOf(r)}
	c.Relationship, err = h.Relations.RelationshipTo(r.Context(), r.Caller, user.Login)
	return c, err
}

// directory is one page of a list of people.
type directory struct {
	Entries []directoryEntry
	Next    string
	// IsWhole leaves it to another list on the page to grow.
	IsWhole bool
	// AreOwnFollowers means that the caller may remove them.
	AreOwnFollowers bool
}

type directoryEntry struct {
	Contact contact
	Recent  []card
}

type entryMaker func(*route.Request, blog.User) (directoryEntry, error)

func (h *handler) listPeople(r *route.Request, entryOf entryMaker, list func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error]) (people directory, err error) {
	after, err := r.Params.AfterLogin()
	if err != nil {
		return people, err
	}
	var users []blog.User
	for user, err := range list(r.Context(), r.Caller, after) {
		if err != nil {
			return people, err
		}
		if len(users) == peoplePerPage {
			people.Next = "?after=" + url.QueryEscape(string(users[peoplePerPage-1].Login))
			break
		}
		users = append(users, user)
	}
	people.Entries, err = entriesOf(r, users, entryOf)
	return people, err
}

func entriesOf(r *route.Request, users []blog.User, entryOf entryMaker) ([]directoryEntry, error) {
	entries := make([]directoryEntry, len(users))
	var lookups errgroup.Group
	lookups.SetLimit(lookupParallelism)
	for i, user := range users {
		lookups.Go(func() (err error) {
			entries[i], err = entryOf(r, user)
			return err
		})
	}
	return entries, lookups.Wait()
}

// plainEntryOf is entryOf without the posts.
func (h *handler) plainEntryOf(r *route.Request, user blog.User) (directoryEntry, error) {
	contact, err := h.contactOf(r, user)
	return directoryEntry{Contact: contact}, err
}

func (h *handler) entryOf(r *route.Request, user blog.User) (directoryEntry, error) {
	recent, err := h.Feed.Page(r.Context(), r.Caller, feed.By(user.Login), blog.PageQuery{Limit: postsPerPerson})
	if err != nil && blog.CodeOf(err) != blog.Forbidden {
		return directoryEntry{}, err
	}
	cards := h.cardsBy(r, user, recent.Posts...)
	for i := range cards {
		cards[i].Visit.item = "-recent" // A search may find the same post.
	}
	contact, err := h.contactOf(r, user)
	return directoryEntry{Contact: contact, Recent: cards}, err
}

// members shows suspended accounts only to an admin, who may want to reinstate them.
func (h *handler) members(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		for user, err := range h.Accounts.All(ctx, viewer, after) {
			if err != nil {
				yield(user, err)
				return
			}
			if (user.IsActive() || viewer.IsAdmin()) && !yield(user, nil) {
				return
			}
		}
	}
}

func (h *handler) peoplePage(r *route.Request) (page, error) {
	people, err := h.listPeople(r, h.entryOf, h.members)
	return page{Template: "people", Title: words.New("People"), Section: "people", Data: people}, err
}

func (h *handler) subscribe(ctx context.Context, reader, author blog.Login) error {
	_, err := h.Relations.Add(ctx, reader, author)
	return err
}

// towardsPathUser serves something that the caller does to the user whom the path names.
func towardsPathUser(change func(ctx context.Context, caller, other blog.Login) error) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		other, err := r.PathLogin()
		if err != nil {
			return err
		}
		if err := change(r.Context(), r.Caller.Login, other); err != nil {
			return err
		}
		return goNext(w, r)
	}
}
