package post

import (
	"context"
	"errors"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// MadeWithKey returns the author's recent post that an idempotency key made, or nil.
func (s *Service) MadeWithKey(ctx context.Context, author blog.Login, key string) (*blog.Post, error) {
	made, err := s.recentWithKey(ctx, author, idempotency.Hash(author, key)+" ")
	if err != nil {
		return nil, err
	}
	if made == nil || made.Deleted {
		return nil, nil
	}
	return made, nil
}

// CreateOrCorrect is Create for a person, who may mend a typo before trying again.
// If the key has made a post of the same pictures, that post takes the rest of the draft.
func (s *Service) CreateOrCorrect(ctx context.Context, author blog.User, draft Draft) (*blog.Post, error) {
	made, refusal := s.Create(ctx, author.Login, draft)
	used, isUsed := errors.AsType[KeyUsedError](refusal)
	if !isUsed {
		return made, refusal
	}
	earlier, err := s.Get(ctx, author, author.Login, used.Post)
	if err != nil {
		return nil, refusal
	}
	asFirstSent := draft
	asFirstSent.Caption, asFirstSent.Alts = earlier.Caption, earlier.Alts()
	asFirstSent.Visibility, asFirstSent.Cover = earlier.Visibility, earlier.Cover
	if !strings.HasSuffix(earlier.Receipt, " "+asFirstSent.hash()) {
		return nil, refusal
	}
	return s.Edit(ctx, author, author.Login, used.Post, blog.Edit{
		Caption: &draft.Caption, Alts: draft.Alts, Visibility: &draft.Visibility, Sensitive: &draft.Sensitive, Warning: &draft.Warning,
	})
}
