package post

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/mention"
)

// addition is a post that the site does not have.
type addition struct {
	Prepared
	// makeID is set if the post is to get its id once its files are stored.
	makeID   func() blog.PostID
	kind     blog.ChangeKind
	isImport bool
}

func (s *Service) add(ctx context.Context, added addition) error {
	post := added.Post
	need := need{author: post.Author, bytes: int64(post.QuotaBytes()), isImport: added.isImport, unlessStored: post.ID}
	if err := s.withinQuota(ctx, need, func() error { return s.write(ctx, added) }); err != nil {
		return err
	}
	if s.isFirstToStore(ctx, post) {
		s.config.Stats.Count(post, s.config.Now())
	}
	s.emitCreated(ctx, post)
	return nil
}

// emitCreated costs a plain post nothing.
func (s *Service) emitCreated(ctx context.Context, post *blog.Post) {
	if post.Visibility != blog.OnlyMe && (mention.MayBeIn(post.Caption) || len(post.ListedTags()) > 0) {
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
		if added.makeID != nil {
			post.ID = added.makeID()
		}
		return s.publish(ctx, post, carried, added.kind)
	})
	if err != nil {
		return err
	}
	s.freeIfDeleted(ctx, post)
	return nil
}

// publish is the one write.
func (s *Service) publish(ctx context.Context, post *blog.Post, carried []blog.File, kind blog.ChangeKind) error {
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.AddPost(ctx, post, carried) },
		blog.Change{Kind: kind, Login: post.Author, Post: post.ID, Visibility: post.Visibility, Bytes: int64(post.QuotaBytes())})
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
