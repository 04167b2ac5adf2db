package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Edit lets its author change a post's text. The nth alt text is the nth
// image's; images past the last one given keep theirs.
func (s *Service) Edit(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID, edit blog.Edit) (*blog.Post, error) {
	// A cached post is shared, and this one is about to be changed.
	seen, err := s.Get(cache.Bypass(ctx), actor, author, id)
	if err != nil {
		return nil, err
	}
	post := seen.Post
	if actor.Login != post.Author {
		return nil, blog.Errorf(blog.Forbidden, "only %q can edit this post", post.Author)
	}
	oldCaption := post.Caption
	if edit.Caption != nil {
		post.Caption = *edit.Caption
	}
	if err := checkTexts(post.Caption, edit.Alts, len(post.Images)); err != nil {
		return nil, err
	}
	if edit.Alts != nil {
		for i, alt := range edit.Alts {
			post.Images[i].Alt = alt
		}
		edit.Alts = post.Alts()
	}
	err = changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.EditPost(ctx, post.Author, id, edit) },
		blog.Change{Kind: blog.PostChanged, Login: post.Author, Post: id})
	if err == nil && edit.Caption != nil {
		s.config.Dependents.Edited(context.WithoutCancel(ctx), post, oldCaption)
	}
	return post, err
}

func checkTexts(caption string, alts []string, images int) error {
	if len(alts) > images {
		return blog.Errorf(blog.InvalidParameter, "there are %d alt texts for %d images", len(alts), images)
	}
	for _, alt := range alts {
		if err := blog.CheckText("alt", alt, blog.MaxAltLength); err != nil {
			return err
		}
	}
	return blog.CheckText("caption", caption, blog.MaxCaptionLength)
}
