package account

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

// ProfileEdit is a change to a profile. A nil field is left as it is.
type ProfileEdit struct{ DisplayName, Bio *string }

// EditProfile changes the actor's own profile.
func (s *Service) EditProfile(ctx context.Context, actor blog.User, login blog.Login, edit ProfileEdit) (blog.User, error) {
	if actor.Login != login {
		return blog.User{}, blog.Errorf(blog.Forbidden, "only %q can change this profile", login)
	}
	if err := errors.Join(
		checkOptional("display_name", edit.DisplayName, blog.MaxDisplayNameLength),
		checkOptional("bio", edit.Bio, blog.MaxBioLength),
	); err != nil {
		return blog.User{}, err
	}
	return s.updateExisting(ctx, login, func(user *blog.User) {
		if edit.DisplayName != nil {
			user.DisplayName = *edit.DisplayName
		}
		if edit.Bio != nil {
			user.Bio = *edit.Bio
		}
	})
}

func checkOptional(field string, text *string, maxLength int) error {
	if text == nil {
		return nil
	}
	return blog.CheckText(field, *text, maxLength)
}

// SetAdmin is for operators only.
func (s *Service) SetAdmin(ctx context.Context, login blog.Login, admin bool) error {
	_, err := s.updateExisting(ctx, login, func(user *blog.User) { user.Admin = admin })
	return err
}

// SetSuspended lets an admin end a user's tokens and hide their posts, or show the posts again.
func (s *Service) SetSuspended(ctx context.Context, actor blog.User, login blog.Login, suspended bool) error {
	if !actor.Admin || actor.Login == login {
		return blog.Errorf(blog.Forbidden, "only an admin can suspend an account, and not their own")
	}
	_, err := s.updateExisting(ctx, login, func(user *blog.User) {
		user.Standing = blog.Active
		if suspended {
			user.Standing = blog.OnSuspension
			endTokens(user)
		}
	})
	return err
}

// Delete removes an account and all that it holds, for its owner or an admin.
// The account is marked first, which hides everything at once. If the rest is
// interrupted, a repeat or FinishDeletions completes it.
func (s *Service) Delete(ctx context.Context, actor blog.User, login blog.Login) error {
	if actor.Login != login && !actor.Admin {
		if _, err := s.Get(ctx, login, blog.NotFound); err != nil {
			return err
		}
		return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this account", login)
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.mark(ctx, login, blog.Deleting); err != nil {
		return err
	}
	return s.purge(ctx, login)
}

// FinishDeletions completes interrupted deletions and returns their logins.
// With dryRun it only finds them.
func (s *Service) FinishDeletions(ctx context.Context, dryRun bool) (finished []blog.Login, err error) {
	for user, err := range blog.WalkUsers(ctx, "", s.config.Store.Users) {
		if err == nil && user.Standing == blog.Deleting && !dryRun {
			err = s.purge(ctx, user.Login)
		}
		if err != nil {
			return finished, err
		}
		if user.Standing == blog.Deleting {
			finished = append(finished, user.Login)
		}
	}
	return finished, nil
}

func (s *Service) purge(ctx context.Context, login blog.Login) error {
	// The posts say where their bytes are, so they go last.
	if err := s.config.EraseMedia(ctx, login); err != nil {
		return err
	}
	if err := s.config.Store.PurgeUser(ctx, login); err != nil {
		return err
	}
	return s.mark(ctx, login, blog.Deleted)
}

// mark empties the user's row of all but the login.
func (s *Service) mark(ctx context.Context, login blog.Login, standing blog.Standing) error {
	_, err := s.update(ctx, login, func(user *blog.User) error {
		if user.Login == "" {
			return blog.NoSuchUser(blog.NotFound, string(login))
		}
		*user = blog.User{Login: login, Standing: standing}
		return nil
	})
	return err
}
