package post

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Edit lets its author change a post's texts, cover and visibility. The nth alt
// text is the nth image's; images past the last one given keep theirs.
func (s *Service) Edit(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID, edit blog.Edit) (*blog.Post, error) {
	seen, err := s.Get(cache.Bypass(ctx), actor, author, id)
	if err != nil {
		return nil, err
	}
	old := seen.Post
	if actor.Login != old.Author {
		return nil, blog.Errorf(blog.Forbidden, "only %q can edit this post", old.Author)
	}
	post := Edited(old, edit)
	if err := checkTexts(post.Caption, post.Warning, edit.Alts, len(post.Images)); err != nil {
		return nil, err
	}
	if edit.Alts != nil {
		edit.Alts = post.Alts()
	}
	isRewritten := post.Caption != old.Caption || post.Cover != old.Cover || !slices.Equal(post.Images, old.Images)
	if isRewritten {
		post.EditedAt = s.config.Now().UTC().Truncate(time.Millisecond)
		edit.EditedAt = &post.EditedAt
	}
	if isRewritten || post.Visibility < old.Visibility {
		if edit.Hold, err = s.holds(ctx, post.Author, post.Visibility); err != nil {
			return nil, err
		}
		// Holding it again also wins over a release of what it was.
		edit.Hold = edit.Hold || old.Held
		post.Held = edit.Hold
	}
	if !post.Origin.Import.IsZero() {
		post.Origin = blog.Origin{Import: post.Origin.Import, Widest: blog.OnlyMe}
		edit.Origin = &post.Origin
	}
	write := func(ctx context.Context) error { return s.config.Store.EditPost(ctx, post.Author, id, edit) }
	if err := s.change(ctx, old, post, write); err != nil {
		return nil, err
	}
	if edit.Caption != nil || edit.Visibility != nil || edit.Hold {
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.PostEdited, Login: post.Author, Post: post.Ref(), Tags: old.ListedTags()})
	}
	return post, nil
}

// Edited returns a copy of a post with what its author has changed.
func Edited(old *blog.Post, edit blog.Edit) *blog.Post {
	post := *old
	post.Caption = *cmp.Or(edit.Caption, &old.Caption)
	post.Visibility = *cmp.Or(edit.Visibility, &old.Visibility)
	post.Cover = blog.Cover{Sensitive: *cmp.Or(edit.Sensitive, &old.Sensitive), Warning: *cmp.Or(edit.Warning, &old.Warning)}
	post.Images = withAlts(old.Images, edit.Alts)
	return &post
}

func checkTexts(caption, warning string, alts []string, images int) error {
	if len(alts) > images {
		return blog.Errorf(blog.InvalidParameter, "there are %d alt texts for %d images", len(alts), images)
	}
	var refused Refusals
	for position, alt := range alts {
		if err := blog.CheckText("alt", alt, blog.MaxAltLength); err != nil {
			refused = append(refused, Refusal{Position: position, Err: err})
		}
	}
	if refused != nil {
		return refused.among(images)
	}
	if err := blog.CheckText("warning", warning, blog.MaxWarningLength); err != nil {
		return err
	}
	return blog.CheckText("caption", caption, blog.MaxCaptionLength)
}
