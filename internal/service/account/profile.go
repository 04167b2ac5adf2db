package account

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/words"
)

// Profile returns what viewer may see of a user.
func (s *Service) Profile(ctx context.Context, viewer blog.User, login blog.Login) (blog.User, error) {
	if err := s.config.Visibility.CheckMember(viewer); err != nil {
		return blog.User{}, err
	}
	user, err := s.Get(ctx, login, blog.NotFound)
	return visibility.Profile(viewer, user), err
}

// All yields the profiles of the users who exist, from the one after a login, in no stated order.
func (s *Service) All(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		if err := s.config.Visibility.CheckMember(viewer); err != nil {
			yield(blog.User{}, err)
			return
		}
		for user, err := range blog.WalkUsers(ctx, after, s.config.Store.Users) {
			if err != nil {
				yield(blog.User{}, err)
				return
			}
			if user.Exists() && !yield(visibility.Profile(viewer, user), nil) {
				return
			}
		}
	}
}

// ProfileEdit is a change to a profile. A nil field is left as it is.
type ProfileEdit struct {
	DisplayName, Bio      *string
	Private, PhotoDetails *bool
	// Language is empty for the browser's.
	Language   *string
	OnlyChosen *bool
}

// EditProfile changes the actor's own profile.
func (s *Service) EditProfile(ctx context.Context, actor blog.User, login blog.Login, edit ProfileEdit) (blog.User, error) {
	owner, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return blog.User{}, err
	}
	if owner.Login != actor.Login {
		return blog.User{}, blog.Errorf(blog.Forbidden, "only %q can change this profile", login)
	}
	if err := errors.Join(
		checkOptional("display_name", edit.DisplayName, blog.MaxDisplayNameLength),
		checkOptional("bio", edit.Bio, blog.MaxBioLength),
	); err != nil {
		return blog.User{}, err
	}
	if edit.Language != nil {
		if *edit.Language, err = words.ParseCode(*edit.Language); err != nil {
			return blog.User{}, err
		}
	}
	var edited blog.User
	save := func(ctx context.Context) (err error) {
		edited, err = s.updateExisting(ctx, actor.Login, func(user *blog.User) {
			if edit.DisplayName != nil {
				user.DisplayName = blog.CleanName(*edit.DisplayName)
			}
			if edit.Bio != nil {
				user.Bio = *edit.Bio
			}
			if edit.Private != nil {
				user.Private = *edit.Private
			}
			user.PhotoDetails = cmp.Or(edit.PhotoDetails, user.PhotoDetails)
			user.Language, user.OnlyChosen = *cmp.Or(edit.Language, &user.Language), *cmp.Or(edit.OnlyChosen, &user.OnlyChosen)
		})
		return err
	}
	err = s.config.Outbox.Tell(ctx, blog.News{Type: blog.ProfileNews, Login: actor.Login}, func() error {
		switch {
		case edit.Private == nil:
			return save(ctx)
		case *edit.Private:
			return s.config.Work.Commit(ctx, blog.Event{Kind: blog.UserWentPrivate, Login: actor.Login}, save)
		}
		return s.config.Work.Commit(ctx, blog.Event{Kind: blog.UserWentPublic, Login: actor.Login}, save)
	})
	return edited.WithoutSecrets(), err
}

func checkOptional(field string, text *string, maxLength int) error {
	if text == nil {
		return nil
	}
	return blog.CheckText(field, *text, maxLength)
}
