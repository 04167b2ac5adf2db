package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// SetAdmin is for operators only.
func (s *Service) SetAdmin(ctx context.Context, login blog.Login, admin bool) error {
	_, err := s.updateExisting(ctx, login, func(user *blog.User) { user.Admin = admin })
	return err
}

// SetSuspended lets an admin end a user's tokens and hide their posts, or show the posts again.
func (s *Service) SetSuspended(ctx context.Context, actor blog.User, login blog.Login, suspended bool) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	meant, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if meant.Login == actor.Login {
		return blog.Errorf(blog.Forbidden, "an admin cannot suspend or reinstate their own account")
	}
	return s.config.Work.Commit(ctx, blog.Event{Kind: blog.SuspensionChanged, Login: meant.Login}, func(ctx context.Context) error {
		_, err := s.updateExisting(ctx, login, func(user *blog.User) {
			user.Standing = blog.Active
			if suspended {
				user.Standing = blog.OnSuspension
				endTokens(user)
			}
		})
		return err
	})
}

// HasAdmin reports whether any active account but except is an admin.
func (s *Service) HasAdmin(ctx context.Context, except blog.Login) (bool, error) {
	admins, err := s.config.Store.Terms(ctx, blog.AdminTerm, string(blog.AdminTerm), blog.PageSize)
	if err != nil {
		return false, err
	}
	for _, admin := range admins {
		user, err := s.config.Store.User(ctx, admin.Login)
		if err != nil {
			return false, err
		}
		if user.Admin && user.IsActive() && user.Login != except {
			return true, nil
		}
	}
	return false, nil
}
