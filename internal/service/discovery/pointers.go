package discovery

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/visibility"
)

// tagsAtOnce bounds the writes of tags' pointers that are in flight.
const tagsAtOnce = 32

// Point makes the pointers to a stored post agree with it. It takes the tags that the post had.
func (s *Service) Point(ctx context.Context, post *blog.Post, old []blog.Tag) error {
	if post.Author.IsRemote() {
		return nil
	}
	author, err := s.config.Store.User(ctx, post.Author)
	if err != nil {
		return err
	}
	if !visibility.IsListed(author) || !post.IsListed() {
		if err := s.config.Store.RemoveListed(ctx, []blog.PostRef{post.Ref()}); err != nil {
			return err
		}
		return s.Untag(ctx, post.Ref(), old)
	}
	if err := s.add(ctx, []blog.Post{*post}); err != nil {
		return err
	}
	kept := post.ListedTags()
	return s.Untag(ctx, post.Ref(), slices.DeleteFunc(slices.Clone(old), func(tag blog.Tag) bool { return slices.Contains(kept, tag) }))
}

// Untag removes the pointers from some tags to a post.
func (s *Service) Untag(ctx context.Context, post blog.PostRef, tags []blog.Tag) error {
	var writes errgroup.Group
	for _, tag := range tags {
		writes.Go(func() error { return s.config.Store.RemoveTag(ctx, tag, post) })
	}
	return writes.Wait()
}

// Relist adds the pointers to all an author's posts or, if the account is not public, removes them.
// It goes again if that has changed meanwhile, since its writes may have undone those of the change.
func (s *Service) Relist(ctx context.Context, login blog.Login) error {
	for isDone, wasListed := false, false; ; isDone = true {
		author, err := s.config.Store.User(ctx, login)
		if err != nil {
			return err
		}
		if !author.Exists() || isDone && visibility.IsListed(author) == wasListed {
			return nil
		}
		write := s.remove
		if wasListed = visibility.IsListed(author); wasListed {
			write = s.add
		}
		for posts, err := range blog.PagesOfPosts(ctx, login, s.config.Store.Posts) {
			if err != nil {
				return err
			}
			if err := write(ctx, slices.DeleteFunc(slices.Clone(posts), func(post blog.Post) bool { return !post.IsListed() })); err != nil {
				return err
			}
		}
	}
}

func (s *Service) add(ctx context.Context, posts []blog.Post) error {
	var writes errgroup.Group
	writes.SetLimit(tagsAtOnce)
	writes.Go(func() error { return s.changeEveryone(ctx, posts, s.config.Store.AddListed) })
	for tag, tagged := range blog.ByTag(posts) {
		for _, post := range tagged {
			writes.Go(func() error { return s.config.Store.AddTag(ctx, tag, post) })
		}
	}
	return writes.Wait()
}

func (s *Service) remove(ctx context.Context, posts []blog.Post) error {
	var writes errgroup.Group
	writes.SetLimit(tagsAtOnce)
	writes.Go(func() error { return s.changeEveryone(ctx, posts, s.config.Store.RemoveListed) })
	for tag, tagged := range blog.ByTag(posts) {
		writes.Go(func() error { return s.config.Store.RemoveTag(ctx, tag, tagged...) })
	}
	return writes.Wait()
}

func (s *Service) changeEveryone(ctx context.Context, posts []blog.Post, change func(context.Context, []blog.PostRef) error) error {
	if len(posts) == 0 {
		return nil
	}
	refs := make([]blog.PostRef, len(posts))
	for i := range posts {
		refs[i] = posts[i].Ref()
	}
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return change(ctx, refs) }, blog.Change{Kind: blog.EveryoneChanged})
}
