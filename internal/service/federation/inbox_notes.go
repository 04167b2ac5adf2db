package federation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// kept is what the site has made of another server's note.
type kept struct {
	Author blog.Login `json:"author"`
	// Since is its author's.
	Since   int64        `json:"since"`
	Post    blog.PostRef `json:"post,omitzero"`
	Comment blog.ID      `json:"comment,omitzero"`
	Updated time.Time    `json:"updated,omitzero"`
	// IsDeleted keeps a Create that comes late from bringing the note back.
	IsDeleted bool `json:"deleted,omitzero"`
}

func keptKey(id string) blog.RecordKey { return shelf("note", id) }

// keptAs returns the zero value for a note that is not known.
func (s *Service) keptAs(ctx context.Context, id string) (known kept, err error) {
	if activitypub.HostOf(id) != "" {
		_, err = s.records.load(ctx, keptKey(id), &known)
	}
	return known, err
}

// threadOf returns the post that an id names, or that it names a comment on.
func (s *Service) threadOf(ctx context.Context, id string) (thread kept, err error) {
	if s.isOwn(id) {
		thread.Post, err = s.own(ctx, id)
	} else {
		thread, err = s.keptAs(ctx, id)
	}
	if err != nil {
		return thread, err
	}
	if thread.Post.ID.IsZero() {
		return thread, errNothing
	}
	return thread, nil
}

// postAt returns the post that an id names, if the site has it.
func (s *Service) postAt(ctx context.Context, id string) (blog.PostRef, error) {
	thread, err := s.threadOf(ctx, id)
	if !thread.Comment.IsZero() {
		return blog.PostRef{}, errNothing
	}
	return thread.Post, err
}

func (s *Service) isFollowed(ctx context.Context, login blog.Login) (bool, error) {
	followers, err := s.config.Store.Logins(ctx, blog.Subscription.To(login), "", 1)
	return len(followers) > 0, err
}

// audienceOf reads whom something is addressed to. What is for named people alone is not shared.
func audienceOf(addressed object, followers ...string) (_ blog.Visibility, isShared bool) {
	switch {
	case addressed.Addresses("to", activitypub.Public):
		return blog.Public, true
	case addressed.Addresses("cc", activitypub.Public):
		return blog.Unlisted, true
	}
	return blog.FollowersOnly, slices.ContainsFunc(followers, func(id string) bool { return addressed.Addresses("to", id) || addressed.Addresses("cc", id) })
}

// refetch keeps a note as its origin gives it.
func (s *Service) refetch(ctx context.Context, id string) error {
	note, err := s.fetch(ctx, id)
	if err != nil {
		return err
	}
	return s.keepFetched(ctx, note, false)
}

// keepFetched is keep for a note that came from its own id.
func (s *Service) keepFetched(ctx context.Context, note object, isWanted bool) error {
	if !isNote(note) || !activitypub.SameOrigin(authorOf(note), note.ID()) {
		return activitypub.Refusef("%.200q is no note by someone on its server", note.ID())
	}
	author, err := s.actorAt(ctx, authorOf(note))
	if err != nil {
		return err
	}
	return s.keep(ctx, note, author, isWanted)
}

func isNote(note object) bool { return note.Is("Note", "Image", "Question", "Page", "Article") }

func authorOf(note object) string { return note.One("attributedTo").ID() }

// keep stores or updates a note that an actor vouches for. Unless it isWanted, it must be a reply to a post here, or by someone who is followed.
func (s *Service) keep(ctx context.Context, note object, author actor, isWanted bool) error {
	if !isNote(note) {
		return nil
	}
	if authorOf(note) != author.ID || !activitypub.SameOrigin(note.ID(), author.ID) {
		return activitypub.Refusef("%.200q is not by its sender", note.ID())
	}
	defer s.learning.Lock(note.ID())()
	n := incoming{Service: s, note: note, author: author, pictures: picturesOf(note)}
	isNews, err := n.load(ctx)
	if !isNews {
		return err
	}
	thread, err := s.threadOf(ctx, note.One("inReplyTo").ID())
	if blog.IgnoreNotFound(err) != nil {
		return err
	}
	isReply := note.One("inReplyTo").ID() != ""
	// People add pictures to their own post by replying to it.
	if isReply && (n.pictures == nil || thread.Post.Author != author.Login) {
		if thread.Post.ID.IsZero() {
			return nil
		}
		return n.keepComment(ctx, thread.Post)
	}
	isFollowed, err := s.isFollowed(ctx, author.Login)
	if !isWanted && !isFollowed && n.known.Author == "" {
		return err
	}
	return n.keepPost(ctx)
}

// erase removes what was kept of one of an actor's notes, and remembers that it is deleted.
func (s *Service) erase(ctx context.Context, id string, author actor) error {
	defer s.learning.Lock(id)()
	known, err := s.keptAs(ctx, id)
	if err != nil {
		return err
	}
	if !activitypub.SameOrigin(id, author.ID) || known.Author != "" && known.Author != author.Login {
		return activitypub.Refusef("%.200q is not its sender's to delete", id)
	}
	if err := s.remove(ctx, known); err != nil {
		return err
	}
	return s.records.put(ctx, keptKey(id), author.Login, longTime, kept{Author: author.Login, Since: author.Since, IsDeleted: true})
}

func (s *Service) remove(ctx context.Context, known kept) error {
	author := blog.User{Login: known.Author, Standing: blog.Active}
	switch {
	case !known.Comment.IsZero():
		return ignoreFinal(s.config.Reactions.DeleteComment(ctx, author, known.Post, known.Comment))
	case !known.Post.ID.IsZero():
		return ignoreFinal(s.config.Posts.Erase(ctx, author, known.Author, known.Post.ID))
	}
	return nil
}

// eraseIfGone asks the origin about a deletion that another has forwarded. Hidden looks like missing, so that works only for what anyone may see.
func (s *Service) eraseIfGone(ctx context.Context, id string) error {
	known, err := s.threadOf(ctx, id)
	if known.Author == "" {
		return err
	}
	if known.Comment.IsZero() {
		_, err = s.config.Posts.Get(ctx, blog.User{}, known.Post.Author, known.Post.ID)
	} else {
		_, err = s.config.Reactions.GetComment(ctx, blog.User{}, known.Post, known.Comment)
	}
	if err != nil {
		return err
	}
	note, err := s.fetch(ctx, id)
	switch {
	case errors.Is(err, activitypub.ErrGone):
	case err != nil:
		return err
	case !note.Is("Tombstone"):
		return nil
	}
	author, err := s.actorOf(ctx, known.Author)
	if err != nil {
		return err
	}
	return s.erase(ctx, id, author)
}

// FetchRecent is the handler of blog.FollowAccepted. It asks as the new follower, who may see more than the site.
func (s *Service) FetchRecent(ctx context.Context, event blog.Event) error {
	return s.inTurn(ctx, event.Other.Host(), func() error {
		author, err := s.actorOf(ctx, event.Other)
		if err != nil {
			return err
		}
		signer, err := s.signer(ctx, event.Login)
		if err != nil {
			return err
		}
		items, err := s.recentItems(ctx, signer, author)
		// One that fails does not keep the others out.
		failures := []error{err}
		for _, item := range items {
			failures = append(failures, ignoreFinal(s.keepRecent(ctx, signer, item, author)))
		}
		return cmp.Or(failures...)
	})
}

// keepRecent keeps the note that an item of its author's outbox creates.
func (s *Service) keepRecent(ctx context.Context, signer activitypub.Signer, item object, author actor) (err error) {
	note := item.One("object")
	if !item.Is("Create") || !activitypub.SameOrigin(note.ID(), author.ID) {
		return nil
	}
	if !isNote(note) {
		if note, err = s.config.Client.Fetch(ctx, signer, note.ID()); err != nil {
			return err
		}
	}
	return s.keep(ctx, note, author, false)
}

// recentItems reads the start of an outbox.
func (s *Service) recentItems(ctx context.Context, signer activitypub.Signer, author actor) (items []object, err error) {
	const mostPages = 3
	page := object{"id": author.Outbox}
	for range mostPages {
		if page["type"] == nil {
			if !activitypub.SameOrigin(page.ID(), author.ID) {
				break
			}
			if page, err = s.config.Client.Page(ctx, signer, page.ID()); err != nil {
				break
			}
		}
		if items = slices.Concat(items, page.All("orderedItems"), page.All("items")); len(items) >= recentPosts {
			return items[:recentPosts], nil
		}
		if first := page.One("first"); first != nil {
			page = first
		} else {
			page = page.One("next")
		}
	}
	return items, err
}
