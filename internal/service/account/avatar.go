package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// SetAvatar makes the actor's own avatar of an uploaded image.
func (s *Service) SetAvatar(ctx context.Context, actor blog.User, login blog.Login, upload []byte) error {
	owner, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if owner.Login != actor.Login {
		return blog.Errorf(blog.Forbidden, "only %q can change this avatar", login)
	}
	if len(upload) == 0 {
		return blog.Errorf(blog.InvalidParameter, "an avatar is one image, sent as image_binary_format")
	}
	avatar, err := s.config.MakeAvatar(ctx, upload)
	if err != nil {
		return err
	}
	return s.putAvatar(ctx, actor.Login, avatar.Data)
}

// RemoveAvatar is for its owner or an admin. Repeating it is harmless.
func (s *Service) RemoveAvatar(ctx context.Context, actor blog.User, login blog.Login) error {
	owner, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if owner.Login == actor.Login {
		return s.putAvatar(ctx, owner.Login, nil)
	}
	if !actor.IsAdmin() {
		return blog.Errorf(blog.Forbidden, "only %q or an admin can remove this avatar", login)
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.AvatarRemoved, Subject: owner.Login}); err != nil {
		return err
	}
	return s.putAvatar(ctx, owner.Login, nil)
}

func (s *Service) putAvatar(ctx context.Context, login blog.Login, data []byte) error {
	ctx = context.WithoutCancel(ctx)
	return s.config.Outbox.Tell(ctx, blog.News{Type: blog.ProfileNews, Login: login}, func() error {
		if err := s.config.Store.PutAvatar(ctx, login, data); err != nil {
			return err
		}
		return s.nameAvatar(ctx, login)
	})
}

// nameAvatar gives a user the version of the file that is stored. It reads that within the
// update, so of several who store a file at once, the last to finish names the one that won.
func (s *Service) nameAvatar(ctx context.Context, login blog.Login) error {
	_, err := s.update(ctx, login, func(user *blog.User) error {
		if !user.Exists() {
			return blog.NoSuchUser(blog.NotFound, string(login))
		}
		data, err := s.config.Store.Avatar(ctx, login)
		user.Avatar = blog.AvatarVersion(data)
		return err
	})
	return err
}

// RepairAvatar renames a user's avatar if an interrupted change has left it under another file's version.
func (s *Service) RepairAvatar(ctx context.Context, user blog.User) error {
	if user.Avatar == "" {
		return nil
	}
	data, err := s.config.Store.Avatar(ctx, user.Login)
	if err != nil {
		return err
	}
	// A missing file keeps its version, by which a restore brings it back.
	if len(data) == 0 || blog.AvatarVersion(data) == user.Avatar {
		return nil
	}
	return s.nameAvatar(ctx, user.Login)
}

// Avatar is the file of a user's avatar.
type Avatar struct {
	Data []byte
	// IsPublic means that anyone may see it, and so that a shared cache may keep it.
	IsPublic bool
}

var errNoAvatar = blog.Errorf(blog.NotFound, "there is no such avatar; it may have been changed")

// Avatar returns a user's, if it is at that version and viewer may see it.
func (s *Service) Avatar(ctx context.Context, viewer blog.User, login blog.Login, version string) (Avatar, error) {
	user, err := s.Profile(ctx, viewer, login)
	if err != nil {
		return Avatar{}, err
	}
	if version == "" || user.Avatar != version {
		return Avatar{}, errNoAvatar
	}
	data, err := s.config.Store.Avatar(ctx, user.Login)
	if err != nil {
		return Avatar{}, err
	}
	if blog.AvatarVersion(data) != version { // It is being changed, and no cache may keep the new file under this address.
		return Avatar{}, errNoAvatar
	}
	return Avatar{Data: data, IsPublic: user.IsActive() && s.config.Visibility.CheckMember(blog.User{}) == nil}, nil
}
