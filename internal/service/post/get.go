package post

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Seen is a post that a viewer may see. It is shared between readers, and must not be changed.
type Seen struct {
	*blog.Post
	By blog.User
	// IsPublic means that anyone may see it, and so that a shared cache may keep it.
	IsPublic bool
}

// test is one of the visibility rule's.
type test = func(author blog.User, post *blog.Post) (bool, error)

// Get returns a post. One that viewer may not see is as if absent.
func (s *Service) Get(ctx context.Context, viewer blog.User, author blog.Login, id blog.PostID) (Seen, error) {
	return s.get(ctx, author, id, s.config.Visibility.For(ctx, viewer).Sees)
}

// GetToReport is Get past any block. What it returns is for admins only.
func (s *Service) GetToReport(ctx context.Context, reporter blog.User, author blog.Login, id blog.PostID) (Seen, error) {
	return s.get(ctx, author, id, s.config.Visibility.For(ctx, reporter).MayReport)
}

// GetAsFollower is Get for someone who has shown by other means that the post was meant for them.
func (s *Service) GetAsFollower(ctx context.Context, ref blog.PostRef) (Seen, error) {
	return s.get(ctx, ref.Author, ref.ID, func(author blog.User, post *blog.Post) (bool, error) {
		return visibility.IsForFollowers(author, post), nil
	})
}

func (s *Service) get(ctx context.Context, author blog.Login, id blog.PostID, sees test) (Seen, error) {
	user, err := s.config.Accounts.Get(ctx, author, blog.NotFound)
	if err != nil {
		return Seen{}, err
	}
	// A missing post is an error, so that made-up ids take no room in the cache.
	post, err := s.posts.View(ctx).Get(ctx, blog.PostRef{Author: user.Login, ID: id}, func(ctx context.Context) (*blog.Post, error) {
		post, err := s.stored(ctx, user.Login, id)
		if err != nil {
			return nil, err
		}
		if post.Deleted {
			return nil, errNoPost
		}
		return post, nil
	})
	if err != nil {
		return Seen{}, err
	}
	visible, err := sees(user, post)
	if err != nil {
		return Seen{}, err
	}
	if !visible {
		return Seen{}, errNoPost
	}
	return Seen{Post: post, By: user.WithoutSecrets(), IsPublic: s.config.Visibility.IsPublic(user, post)}, nil
}

const lookupParallelism = 16

// GetAll returns, in order, those of the posts that exist and that viewer may read. They must not be changed.
func (s *Service) GetAll(ctx context.Context, viewer blog.User, refs []blog.PostRef) ([]*blog.Post, error) {
	return s.getAll(ctx, refs, s.config.Visibility.For(ctx, viewer).Reads)
}

func (s *Service) getAll(ctx context.Context, refs []blog.PostRef, sees test) ([]*blog.Post, error) {
	posts := make([]*blog.Post, len(refs))
	lookups, running := errgroup.WithContext(ctx)
	lookups.SetLimit(lookupParallelism)
	for i, ref := range refs {
		lookups.Go(func() error {
			if err := running.Err(); err != nil {
				return blog.Outage("the database", err)
			}
			seen, err := s.get(ctx, ref.Author, ref.ID, sees)
			if blog.CodeOf(err) == blog.NotFound {
				return nil
			}
			if err != nil {
				return err
			}
			posts[i] = seen.Post
			return budget.Reserve(ctx, seen.Size())
		})
	}
	err := lookups.Wait()
	return slices.DeleteFunc(posts, func(post *blog.Post) bool { return post == nil }), err
}

// Each is for upkeep. It calls do for all an author's posts, deleted ones too, a few at a time.
func (s *Service) Each(ctx context.Context, author blog.Login, do func(context.Context, *blog.Post) error) error {
	const parallelism = 4
	calls, running := errgroup.WithContext(ctx)
	calls.SetLimit(parallelism + 1)
	calls.Go(func() error {
		for post, err := range blog.WalkPosts(running, author, s.config.Store.Posts) {
			if err != nil {
				return err
			}
			if err := running.Err(); err != nil {
				return err
			}
			calls.Go(func() error { return do(running, &post) })
		}
		return nil
	})
	return calls.Wait()
}
