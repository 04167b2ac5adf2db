package post

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/outbox"
)

// addition is a post that the site does not have.
type addition struct {
	Prepared
	// chooseID is set for a new post, which gets its id once its files are stored. It is offered one that no poller has passed.
	chooseID func(offered blog.PostID) blog.PostID
	isImport bool
	// isRestored means that the post is no news to anyone.
	isRestored bool
	// isStored, if set, reports whether another attempt has stored the post.
	isStored func() (bool, error)
}

func (s *Service) add(ctx context.Context, added addition) (err error) {
	post := added.Post
	if post.Held, err = s.holds(ctx, post.Author, post.Visibility); err != nil {
		return err
	}
	need := need{author: post.Author, bytes: int64(post.QuotaBytes()), isImport: added.isImport, isStored: added.isStored}
	if err := s.withinQuota(ctx, need, func() error { return s.write(ctx, added) }); err != nil {
		return err
	}
	if s.isFirstToStore(ctx, post) {
		s.config.Stats.Count(post, s.config.Now())
		if !added.isImport {
			s.config.OnPosted(ctx, post)
		}
	}
	if added.chooseID == nil {
		s.emitCreated(ctx, post, false)
	}
	return nil
}

// emitCreated costs a plain post nothing, if every instance hears that it is new.
func (s *Service) emitCreated(ctx context.Context, post *blog.Post, isHeard bool) {
	if post.Held {
		s.emitHold(ctx, post.Ref())
		return
	}
	needsPointers := post.IsListed() && (!isHeard || len(post.ListedTags()) > 0)
	if needsPointers || post.Visibility != blog.OnlyMe && mention.MayBeIn(post.Caption) {
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.PostCreated, Login: post.Author, Post: post.Ref()})
	}
}

func changeOf(post *blog.Post) blog.Change {
	return blog.Change{Kind: blog.PostChanged, Login: post.Author, Post: post.ID}
}

func (s *Service) write(ctx context.Context, added addition) error {
	// Files that have been sent should get their post, though the caller has left.
	ctx, post := context.WithoutCancel(ctx), added.Post
	post.Images = slices.Clone(post.Images)
	err := s.config.Media.Place(ctx, post, added.Files, func(carried []blog.File) error {
		switch {
		case added.chooseID != nil:
			return s.publish(ctx, post, carried, added.chooseID)
		case added.isRestored:
			return s.insert(ctx, post, carried)
		}
		return s.config.Outbox.TellIfNew(ctx, blog.NewsOfPost(nil, post), func() error { return s.insert(ctx, post, carried) })
	})
	if err != nil {
		return err
	}
	s.freeIfDeleted(ctx, post)
	return nil
}

// publish is the one write of a new post. Polls wait for its tags too, since their pages are polled as well.
func (s *Service) publish(ctx context.Context, post *blog.Post, carried []blog.File, chooseID func(blog.PostID) blog.PostID) error {
	change := blog.Change{Kind: blog.PostAdded, Login: post.Author, Visibility: post.Reach(), Bytes: int64(post.QuotaBytes())}
	var message outbox.Message
	err := changes.Append(ctx, s.config.Notices, s.config.Now(), change, func(ctx context.Context, offered blog.PostID) (_ []blog.Change, err error) {
		post.ID = chooseID(offered)
		change.Post = post.ID
		if message, err = s.config.Outbox.Open(ctx, blog.NewsOfPost(nil, post)); err != nil {
			return nil, err
		}
		if err = s.config.Store.AddPost(ctx, post, carried); err == nil {
			s.emitCreated(ctx, post, s.config.Notices.IsHeard())
		}
		return []blog.Change{change}, err
	})
	message.Close(ctx, err)
	return err
}

// change runs a write that turns a stored post from old into changed, and tells caches, webhooks and moderators.
func (s *Service) change(ctx context.Context, old, changed *blog.Post, write func(context.Context) error) error {
	err := s.config.Outbox.Tell(ctx, blog.NewsOfPost(old, changed), func() error { return changes.Write(ctx, s.config.Notices, write, changeOf(old)) })
	if old.Held || changed.Held {
		s.emitHold(ctx, old.Ref())
	}
	return err
}

// insert is the one write of a post that has its id, and is no news.
func (s *Service) insert(ctx context.Context, post *blog.Post, carried []blog.File) error {
	change := changeOf(post)
	change.Bytes = int64(post.QuotaBytes())
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.AddPost(ctx, post, carried) }, change)
}

func hasOutsideFiles(post *blog.Post) bool {
	return slices.ContainsFunc(post.FileIDs(), func(file blog.FileID) bool { return post.MediaOf(file) != blog.InDatabase })
}

// freeIfDeleted is for a post, or an author, that was deleted while files were on their way, too late for that deletion to free them.
func (s *Service) freeIfDeleted(ctx context.Context, post *blog.Post) {
	if hasOutsideFiles(post) && s.isDeleted(ctx, post) {
		s.config.Work.Emit(ctx, deletionOf(post))
	}
}

// isDeleted is false if the store cannot say.
func (s *Service) isDeleted(ctx context.Context, post *blog.Post) bool {
	author, err := s.config.Accounts.Find(cache.Bypass(ctx), post.Author)
	if err != nil {
		return false
	}
	stored, _, _ := s.config.Store.Post(ctx, post.Author, post.ID)
	return stored.Deleted || !author.Exists()
}
