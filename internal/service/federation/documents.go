package federation

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// Finger answers WebFinger for acct:name@host, or for an actor's id.
func (s *Service) Finger(ctx context.Context, resource string) (activitypub.Object, error) {
	named, err := s.own(ctx, resource)
	if typed, _ := blog.ParseAnyLogin(strings.TrimPrefix(resource, "acct:")); typed.Host() == s.host {
		named.Author, err = s.loginOfHandle(ctx, typed.Name())
	}
	if err != nil {
		return nil, err
	}
	user, err := s.publicUser(ctx, named.Author)
	if err != nil {
		return nil, err
	}
	id := s.actorID(user.Login)
	links := []object{{"rel": "self", "type": activitypub.ContentType, "href": id}}
	if user.Login != "" {
		links = append(links, object{"rel": "http://webfinger.net/rel/profile-page", "type": "text/html", "href": s.ProfileURL(user.Login)})
	}
	return object{"subject": "acct:" + s.AddressOf(user.Login), "aliases": []string{id}, "links": links}, nil
}

// publicUser returns one of the site's own people, whose number may then be shown. Without a login it returns the site.
func (s *Service) publicUser(ctx context.Context, login blog.Login) (blog.User, error) {
	if login == "" {
		return blog.User{DisplayName: s.config.SiteName, Private: true}, nil
	}
	user, err := s.config.Accounts.Find(ctx, login)
	if err != nil {
		return user, err
	}
	if login.IsRemote() || !user.IsActive() {
		return user, errNothing
	}
	return user, s.config.Numbering.Publish(ctx, []blog.Login{login})
}

// Actor returns that of one of the site's people or, without a login, the site's own. Anyone may have it, since it holds the key.
func (s *Service) Actor(ctx context.Context, login blog.Login) (activitypub.Object, error) {
	user, err := s.publicUser(ctx, login)
	if err != nil {
		return nil, err
	}
	key, err := s.siteKey(ctx)
	if err != nil {
		return nil, err
	}
	id := s.actorID(login)
	document := object{
		"id": id, "type": "Person", "preferredUsername": handleOf(login), "name": cmp.Or(user.DisplayName, string(login)),
		"summary": s.HTML(user.Bio, blog.Marks(user.Bio), s.ProfileURL), "url": shortOr(s.ProfileURL(login), id),
		"inbox": id + "/inbox", "outbox": id + "/outbox", "followers": s.followersID(login), "following": id + "/following",
		"endpoints": object{"sharedInbox": s.at("inbox")}, "manuallyApprovesFollowers": user.Private, "discoverable": !user.Private,
		"publicKey": object{"id": s.keyID(login), "owner": id, "publicKeyPem": activitypub.PublicPEM(key)},
	}
	if login == "" {
		document["type"], document["url"] = "Application", string(s.Site)
		return document, nil
	}
	if !user.JoinedAt.IsZero() {
		document["published"] = timestamp(user.JoinedAt)
	}
	if user.Avatar != "" {
		document["icon"] = object{"type": "Image", "url": string(s.Site) + user.AvatarPath()}
	}
	moves, err := s.movesOf(ctx, login)
	if moves.From.ID != "" {
		document["alsoKnownAs"] = []string{moves.From.ID}
	}
	if moves.To.ID != "" {
		document["movedTo"] = moves.To.ID
	}
	return document, err
}

// shortOr returns a page's address if it fits Pixelfed's columns, and otherwise an id, which leads a browser there too.
func shortOr(page, id string) string {
	const mostBytes = 191
	if len(page) > mostBytes {
		return id
	}
	return page
}

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// People returns one of a user's two lists, as "followers" or "following" names it. It has only its length.
func (s *Service) People(ctx context.Context, viewer blog.User, login blog.Login, name string) (activitypub.Object, error) {
	user, err := s.publicUser(ctx, login)
	if err != nil {
		return nil, err
	}
	numbers, err := s.config.Views.Numbers(ctx, viewer, []blog.User{user})
	count := numbers[0].Subscriptions
	if name == "followers" {
		count = numbers[0].Followers
	}
	return object{"id": s.actorID(login) + "/" + name, "type": "OrderedCollection", "totalItems": count}, err
}

// Outbox returns the collection of a user's posts, which leads to its first page.
func (s *Service) Outbox(ctx context.Context, viewer blog.User, login blog.Login) (activitypub.Object, error) {
	user, err := s.publicUser(ctx, login)
	if err != nil {
		return nil, err
	}
	numbers, err := s.config.Views.Numbers(ctx, viewer, []blog.User{user})
	id := s.actorID(login) + "/outbox"
	return object{"id": id, "type": "OrderedCollection", "totalItems": numbers[0].Posts, "first": id + "/first"}, err
}

// recentPosts is how many a page of an outbox has, and how many are fetched from another's.
const recentPosts = 20

// OutboxPage returns those of a user's posts before an id that viewer may see.
func (s *Service) OutboxPage(ctx context.Context, viewer blog.User, login blog.Login, before blog.PostID) (activitypub.Object, error) {
	user, err := s.publicUser(ctx, login)
	if err != nil {
		return nil, err
	}
	var found blog.Page
	if login != "" {
		found, err = s.config.Feed.Page(ctx, viewer, feed.By(login), blog.PageQuery{Limit: recentPosts, Before: before})
	}
	if ignoreFinal(err) != nil {
		return nil, err
	}
	items := []object{}
	for _, post := range found.Posts {
		current, err := s.editionOfPost(ctx, post.Ref())
		if err != nil {
			return nil, err
		}
		note, err := s.noteOf(ctx, user, post, current.Number)
		if err != nil {
			return nil, err
		}
		if current.IsLive {
			items = append(items, s.wrap("Create", note, ""))
		}
	}
	outbox := s.actorID(login) + "/outbox"
	page := object{"id": outbox + "/first", "type": "OrderedCollectionPage", "partOf": outbox, "orderedItems": items}
	if !before.IsZero() {
		page["id"] = outbox + "/" + before.String()
	}
	if older := found.Older(); !older.IsZero() {
		page["next"] = outbox + "/" + older.String()
	}
	return page, nil
}
