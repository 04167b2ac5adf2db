package discovery

import (
	"context"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

// tagCandidates bounds the tags that one search tries, of which some may have only posts that its viewer ignores.
const tagCandidates = 100

// Found is what a search finds.
type Found struct {
	People []blog.User
	Tags   []Tag
}

// Tag is one that was found, with its Spelling in its newest post.
type Tag struct {
	blog.Tag
	Spelling string
}

// Search returns up to limit of both People and Tags.
func (s *Service) Search(ctx context.Context, viewer blog.User, q string, limit int) (found Found, err error) {
	if found.People, err = s.People(ctx, viewer, q, limit); err == nil {
		found.Tags, err = s.Tags(ctx, viewer, q, limit)
	}
	return found, err
}

// Tags returns those that begin with q, and whose page would show viewer a post.
func (s *Service) Tags(ctx context.Context, viewer blog.User, q string, limit int) (tags []Tag, _ error) {
	words, err := blog.QueryWords(q, blog.Fold)
	if err != nil {
		return nil, err
	}
	if len(words) != 1 || words[0] == "#" {
		return nil, nil
	}
	start := strings.TrimPrefix(words[0], "#")
	candidates, err := s.config.Store.Tags(ctx, blog.Tag(start), tagCandidates)
	if err != nil {
		return nil, err
	}
	for _, tag := range candidates {
		if len(tags) == limit {
			break
		}
		page, err := s.Tagged(ctx, viewer, blog.PageQuery{Limit: 1}, tag)
		if err != nil {
			return nil, err
		}
		if len(page.Posts) > 0 {
			tags = append(tags, Tag{Tag: tag, Spelling: tag.SpellingIn(page.Posts[0].Caption)})
		}
	}
	return tags, nil
}

// PostsWith returns a page of an author's posts whose caption and alt texts have every word of q.
func (s *Service) PostsWith(ctx context.Context, viewer blog.User, author blog.Login, q string, query blog.PageQuery) (blog.Page, error) {
	words, err := blog.QueryWords(q, blog.SearchKey)
	if err != nil {
		return blog.Page{}, err
	}
	return s.config.Posts.Scan(ctx, viewer, author, visibility.SearchList, func(post *blog.Post) bool { return post.HasWords(words) }, query)
}
