package account

import (
	"cmp"
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

// SetAvatar makes the actor's own avatar of an uploaded image.
func (s *Service) SetAvatar(ctx context.Context, actor blog.User, login blog.Login, upload []byte) error {
	if owner, err := s.Get(ctx, login, blog.NotFound); err != nil || owner.Login != actor.Login {
		return cmp.Or(err, blog.Errorf(blog.Forbidden, "only %q can change this avatar", login))
	}
	if len(upload) == 0 {
		return blog.Errorf(blog.InvalidParameter, "an avatar is one image, sent as image_binary_format")
	}
	avatar, err := s.config.MakeAvatar(ctx, upload)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.config.Store.PutAvatar(ctx, actor.Login, avatar.Data); err != nil {
		return err
	}
	_, err = s.updateExisting(ctx, actor.Login, func(user *blog.User) { user.Avatar = blog.AvatarVersion(avatar.Data) })
	return err
}

// RemoveAvatar is for its owner or an admin. Repeating it is harmless.
func (s *Service) RemoveAvatar(ctx context.Context, actor blog.User, login blog.Login) error {
	owner, err := s.Get(ctx, login, blog.NotFound)
	if err != nil || owner.Login != actor.Login && !actor.Admin {
		return cmp.Or(err, blog.Errorf(blog.Forbidden, "only %q or an admin can remove this avatar", login))
	}
	ctx = context.WithoutCancel(ctx)
	if _, err := s.updateExisting(ctx, owner.Login, func(user *blog.User) { user.Avatar = "" }); err != nil {
		return err
	}
	return s.config.Store.PutAvatar(ctx, owner.Login, nil)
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
	user, err := s.Get(ctx, login, blog.NotFound)
	if err != nil || version == "" || visibility.Profile(viewer, user).Avatar != version {
		return Avatar{}, cmp.Or(err, errNoAvatar)
	}
	data, err := s.config.Store.Avatar(ctx, user.Login)
	if err != nil || len(data) == 0 {
		return Avatar{}, cmp.Or(err, errNoAvatar)
	}
	return Avatar{Data: data, IsPublic: user.IsActive() && !s.config.MembersOnly}, nil
}
