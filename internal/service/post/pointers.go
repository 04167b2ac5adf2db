package post

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
)

// Dependents keep what is derived from posts. Each is told after the post's own write, and cannot fail it.
type Dependents interface {
	Posted(ctx context.Context, post *blog.Post)
	Edited(ctx context.Context, post *blog.Post, oldCaption string)
	// Deleted is given the post as it was.
	Deleted(ctx context.Context, post *blog.Post)
}

const lookupParallelism = 16

// GetAll returns, in order, those of the posts that exist and that viewer may see. They must not be changed.
func (s *Service) GetAll(ctx context.Context, viewer blog.User, refs []blog.PostRef) ([]*blog.Post, error) {
	return s.getAll(ctx, refs, s.config.Visibility.Sight(ctx, viewer).SeesPosts)
}

func (s *Service) getAll(ctx context.Context, refs []blog.PostRef, sees func(author blog.User) (bool, error)) ([]*blog.Post, error) {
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

// Pointers is a list that leads to posts, in the order of their ids. Any pointer may be stale.
type Pointers struct {
	Read func(span blog.Span) ([]blog.PostRef, error)
	// Sees says whose posts are shown, and is one of the visibility rule's tests.
	Sees func(author blog.User) (bool, error)
	// Holds, if set, says whether a post still belongs on the list.
	Holds func(post *blog.Post) bool
}

// Resolve returns a page of the posts that pointers lead to.
func (s *Service) Resolve(ctx context.Context, pointers Pointers, query blog.PageQuery) (blog.Page, error) {
	return blog.CollectPage(query, s.config.Now(), func(span blog.Span) (posts []*blog.Post, next blog.PostID, err error) {
		refs, err := pointers.Read(span)
		if err != nil {
			return nil, next, err
		}
		if len(refs) == span.Limit {
			next = refs[len(refs)-1].ID
		}
		if posts, err = s.getAll(ctx, refs, pointers.Sees); pointers.Holds != nil {
			posts = slices.DeleteFunc(posts, func(post *blog.Post) bool { return !pointers.Holds(post) })
		}
		return posts, next, err
	})
}
