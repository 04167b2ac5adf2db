package post

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

var errMadeAndDeleted = blog.Errorf(blog.IdempotencyConflict, "this form has already made a post, which has since been deleted; post again to make a new one")

// CreateOrCorrect is Create for a person, who may mend a typo before trying again.
// If the key has made a post of the same pictures, that post takes the rest of the draft.
func (s *Service) CreateOrCorrect(ctx context.Context, author blog.User, draft Draft) (*blog.Post, error) {
	made, refusal := s.Create(ctx, author.Login, draft)
	used, isUsed := errors.AsType[KeyUsedError](refusal)
	switch {
	case refusal == nil:
		used.Post = made.ID
	case !isUsed:
		return nil, refusal
	}
	earlier, err := s.Get(ctx, author, author.Login, used.Post)
	switch {
	case blog.CodeOf(err) == blog.NotFound:
		return nil, cmp.Or(refusal, errMadeAndDeleted)
	case !isUsed:
		return made, nil
	case err != nil:
		return nil, err
	}
	asFirstSent := draft
	if draft.AsTaken {
		asFirstSent.PostedAt = earlier.Images[0].Details.Decode().Time()
	}
	asFirstSent.Caption, asFirstSent.Alts = earlier.Caption, earlier.Alts()
	asFirstSent.Visibility, asFirstSent.Cover = earlier.Visibility, earlier.Cover
	if !strings.HasSuffix(earlier.Receipt, " "+asFirstSent.hash()) {
		return nil, refusal
	}
	return s.Correct(ctx, author, earlier.Post, draft)
}

// Correct gives a post the texts, cover and visibility of a later draft of it.
func (s *Service) Correct(ctx context.Context, author blog.User, made *blog.Post, draft Draft) (*blog.Post, error) {
	edit := blog.Edit{Caption: &draft.Caption, Alts: draft.Alts, Visibility: &draft.Visibility, Sensitive: &draft.Sensitive, Warning: &draft.Warning}
	if corrected := Edited(made, edit); corrected.Content() == made.Content() && slices.Equal(corrected.Images, made.Images) {
		return made, nil
	}
	return s.Edit(ctx, author, author.Login, made.ID, edit)
}
