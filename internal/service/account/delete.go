package account

import (
	"cmp"
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Delete removes an account and all that it holds, for its owner or an admin.
// The account is marked first, which hides everything at once and is the
// deletion. If erasing the rest fails, a repeat or FinishDeletions completes it.
func (s *Service) Delete(ctx context.Context, actor blog.User, login blog.Login) error {
	user, err := s.resolve(ctx, login)
	if err != nil {
		return err
	}
	if err := s.checkMayDelete(ctx, actor, user, login); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if user, err = s.update(ctx, user.Login, func(user *blog.User) error {
		*user = blog.User{Login: user.Login, Standing: blog.Deleting, GatewayID: user.GatewayID}
		return nil
	}); err != nil {
		return err
	}
	if err := s.erase(ctx, user); err != nil {
		s.config.Log.WarnContext(ctx, "some of a deleted account's data is left for img2web sweep", "login", user.Login, "error", err)
	}
	return nil
}

func (s *Service) checkMayDelete(ctx context.Context, actor, user blog.User, asked blog.Login) error {
	switch isOwn := actor.Login == user.Login; {
	case user.Login == "", !user.Exists() && !isOwn && !actor.Admin:
		return blog.NoSuchUser(blog.NotFound, string(asked))
	case !isOwn && !actor.Admin:
		return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this account", user.Login)
	case isOwn && actor.Admin:
		if others, err := s.HasAdmin(ctx, actor.Login); err != nil || !others {
			return cmp.Or(err, blog.Errorf(blog.Forbidden, "you are the site's last admin; make another with img2web user admin before you leave"))
		}
	}
	return nil
}

// FinishDeletions completes interrupted deletions and returns their logins. With dryRun it only finds them.
func (s *Service) FinishDeletions(ctx context.Context, dryRun bool) (finished []blog.Login, err error) {
	for user, err := range blog.WalkUsers(ctx, "", s.config.Store.Users) {
		if err != nil {
			return finished, err
		}
		if user.Standing != blog.Deleting {
			continue
		}
		if !dryRun {
			if err := s.erase(ctx, user); err != nil {
				return finished, err
			}
		}
		finished = append(finished, user.Login)
	}
	return finished, nil
}

func (s *Service) erase(ctx context.Context, user blog.User) error {
	if err := s.unbind(ctx, user); err != nil {
		return err
	}
	if err := s.config.Erase(ctx, user.Login); err != nil {
		return err
	}
	erased := blog.User{Login: user.Login, Standing: blog.Deleted, Revision: user.Revision}
	if user == erased {
		return nil
	}
	_, err := s.update(ctx, user.Login, func(user *blog.User) error {
		*user = erased
		return nil
	})
	return err
}
