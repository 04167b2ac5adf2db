package feed

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Source says whose posts a page has.
type Source struct {
	kind        sourceKind
	author      blog.Login
	withReposts bool
}

// WithReposts adds the rows of those people's reposts, which the caller must resolve.
func (s Source) WithReposts() Source {
	s.withReposts = true
	return s
}

type sourceKind int

const (
	subscriptions sourceKind = iota
	home
	oneAuthor
)

var (
	// Subscriptions is those whom the viewer subscribes to, and neither blocks nor mutes.
	Subscriptions = Source{kind: subscriptions}
	// Home is Subscriptions with the viewer, whether or not they subscribe to themselves.
	Home = Source{kind: home}
)

// By is one author.
func By(author blog.Login) Source { return Source{kind: oneAuthor, author: author} }

// Page returns the posts of a source that belong on viewer's page. If an
// author cannot be read it fails: a page never has a silent hole.
func (s *Service) Page(ctx context.Context, viewer blog.User, source Source, query blog.PageQuery) (page blog.Page, err error) {
	if err := s.config.Visibility.CheckMember(viewer); err != nil {
		return page, err
	}
	switch source.kind {
	case subscriptions, home:
		page, err = s.followedPage(ctx, viewer.Login, source, query)
	case oneAuthor:
		page, err = s.authorPage(ctx, viewer, source, query)
	}
	if err != nil {
		return blog.Page{}, err
	}
	return page, budget.Reserve(ctx, page.Size())
}

// plan is what a merge reads.
type plan struct {
	authors authorList
	// selection is of each of their posts, and shows says whose are shown at all.
	selection visibility.Selection
	shows     func(author blog.User) bool
	// reader, if set, adds their own posts.
	reader      blog.Login
	withReposts bool
}

func (p plan) isAddedToBy(change blog.Change) bool {
	return change.Kind == blog.PostAdded && (change.Login == p.reader || p.authors.has(change.Login))
}

func (s *Service) followedPage(ctx context.Context, reader blog.Login, source Source, query blog.PageQuery) (blog.Page, error) {
	followed, err := s.followeesOf(ctx, reader)
	if err != nil {
		return blog.Page{}, err
	}
	p := plan{authors: followed, selection: visibility.ForFollowers, shows: blog.User.IsActive, withReposts: source.withReposts}
	if source.kind == home || followed.hasReader {
		p.reader = reader
	}
	return s.pageOf(ctx, p, query)
}

func (s *Service) authorPage(ctx context.Context, viewer blog.User, source Source, query blog.PageQuery) (blog.Page, error) {
	user, err := s.config.Accounts.Find(ctx, source.author)
	if err != nil {
		return blog.Page{}, err
	}
	filter := s.config.Visibility.For(ctx, viewer)
	selection, err := filter.Select(visibility.ProfileList, user)
	if err != nil {
		return blog.Page{}, err
	}
	if selection == 0 {
		return blog.Page{}, filter.CheckLists(user)
	}
	authors := plainAuthorList([]blog.Login{source.author})
	return s.pageOf(ctx, plan{authors: authors, selection: selection, shows: blog.User.Exists, withReposts: source.withReposts}, query)
}

// followeesOf returns those whose posts belong in reader's feed.
// Blocks and mutes are applied as the list is cached, so that they cost a page nothing.
func (s *Service) followeesOf(ctx context.Context, reader blog.Login) (authorList, error) {
	cached := s.followees.View(ctx)
	return cached.Get(ctx, reader, func(ctx context.Context) (authorList, error) {
		ctx = cache.Bypass(ctx)
		subscribed, err := s.config.Visibility.Subscriptions(ctx, reader)
		if err != nil {
			return authorList{}, err
		}
		filter := s.config.Visibility.For(ctx, blog.User{Login: reader})
		var others blog.Logins
		for _, author := range subscribed {
			ignored, err := filter.Ignores(author)
			if err != nil {
				return authorList{}, err
			}
			if !ignored && author != reader {
				others = append(others, author)
			}
		}
		list := plainAuthorList(others)
		if cached.InUse() && len(others) <= s.indexSize() {
			list = s.indexed(others)
		}
		list.hasReader = subscribed.Has(reader)
		return list, nil
	})
}
