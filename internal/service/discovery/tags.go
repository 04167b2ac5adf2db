package discovery

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Tagged returns a page of the public posts that have any of some tags.
func (s *Service) Tagged(ctx context.Context, viewer blog.User, query blog.PageQuery, tags ...blog.Tag) (blog.Page, error) {
	read := func(ctx context.Context, span blog.Span) (refs []blog.PostRef, _ error) {
		for _, tag := range tags {
			more, err := s.config.Store.Tagged(ctx, tag, span)
			if err != nil {
				return nil, err
			}
			refs = append(refs, more...)
		}
		return span.Of(refs), nil
	}
	holds := func(post *blog.Post) bool {
		return slices.ContainsFunc(post.ListedTags(), func(tag blog.Tag) bool { return slices.Contains(tags, tag) })
	}
	return s.config.Posts.Resolve(ctx, viewer, post.Pointers{Read: read, List: visibility.SiteList, Holds: holds}, query)
}

// DropStaleTags removes every pointer whose post is gone or hidden, or has lost the tag.
func (s *Service) DropStaleTags(ctx context.Context) error {
	for tag, err := range s.config.Store.AllTags(ctx) {
		if err != nil {
			return err
		}
		for ref, err := range blog.Walk(blog.PostID{}, func(ref blog.PostRef) blog.PostID { return ref.ID }, func(from blog.PostID, limit int) ([]blog.PostRef, error) {
			return s.config.Store.Tagged(ctx, tag, blog.Span{From: from, Limit: limit})
		}) {
			if err != nil {
				return err
			}
			if err := s.dropIfStale(ctx, tag, ref); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) dropIfStale(ctx context.Context, tag blog.Tag, ref blog.PostRef) error {
	stored, _, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
	if err != nil {
		return err
	}
	author, err := s.config.Store.User(ctx, ref.Author)
	if err != nil {
		return err
	}
	if visibility.IsListed(author) && slices.Contains(stored.ListedTags(), tag) {
		return nil
	}
	return s.config.Store.RemoveTag(ctx, tag, ref)
}
