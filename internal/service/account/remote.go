package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// PutRemote stores the name, the bio and the date of someone on another server. It brings back one who was forgotten, and lifts no suspension.
func (s *Service) PutRemote(ctx context.Context, profile blog.User) error {
	profile.Standing = blog.Active
	created, err := s.createRemote(ctx, profile)
	if err != nil {
		return err
	}
	if created {
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.TermsChanged, Login: profile.Login})
		return nil
	}
	_, err = s.update(ctx, profile.Login, func(user *blog.User) error {
		if !user.Exists() {
			*user = profile
		}
		user.DisplayName, user.Bio = profile.DisplayName, profile.Bio
		return nil
	})
	return err
}

func (s *Service) createRemote(ctx context.Context, user blog.User) (bool, error) {
	user.Revision = newRevision()
	return s.write(ctx, user.Login, func(ctx context.Context) (bool, error) { return s.config.Store.CreateUser(ctx, user) })
}

// AddSpelling lets another address name someone on another server, unless it is taken.
func (s *Service) AddSpelling(ctx context.Context, spelling, login blog.Login) error {
	_, err := s.createRemote(ctx, blog.User{Login: spelling, Standing: blog.Reserved, ReservedFor: login})
	return err
}

// ForgetRemote marks someone on another server as deleted, which hides all that they have here. Unlike Delete, it lets them come back.
func (s *Service) ForgetRemote(ctx context.Context, login blog.Login) error {
	_, err := s.update(ctx, login, func(user *blog.User) error {
		*user = blog.User{Login: login, Standing: blog.Deleted}
		return nil
	})
	if err != nil {
		return err
	}
	return s.config.Store.PutAvatar(ctx, login, nil)
}
