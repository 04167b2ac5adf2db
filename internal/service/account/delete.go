package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Delete removes an account and all that it holds, for its owner or an admin who outranks them.
// The account is marked first, which hides everything at once and is the
// deletion. A task erases the rest.
func (s *Service) Delete(ctx context.Context, actor blog.User, login blog.Login) error {
	user, err := s.resolve(ctx, login)
	if err != nil {
		return err
	}
	if err := s.checkMayDelete(ctx, actor, user, login); err != nil {
		return err
	}
	mark := func(ctx context.Context) error {
		_, err := s.update(ctx, user.Login, func(user *blog.User) error {
			if user.IsAdmin() && !isInPerson(actor, *user) {
				if err := checkOutranks(actor, *user); err != nil {
					return err
				}
			}
			*user = blog.User{Login: user.Login, Standing: blog.Deleting, GatewayID: user.GatewayID}
			return nil
		})
		return err
	}
	return s.config.Work.Commit(ctx, blog.Event{Kind: blog.UserDeleted, Login: user.Login}, func(ctx context.Context) error {
		return s.config.Outbox.TellIfNew(ctx, blog.News{Type: blog.UserDeletedNews, Login: user.Login}, func() error { return mark(ctx) })
	})
}

// isInPerson reports whether the actor is the user, and not a key that names them.
func isInPerson(actor, user blog.User) bool { return actor.Login == user.Login && actor.Key == "" }

// checkMayDelete also records an admin's deletion of another's account.
func (s *Service) checkMayDelete(ctx context.Context, actor, user blog.User, asked blog.Login) error {
	switch isOwn := actor.Login == user.Login; {
	case user.Login == "", !user.Exists() && !isOwn && !actor.IsAdmin():
		return blog.NoSuchUser(blog.NotFound, string(asked))
	case !isOwn && !actor.IsAdmin():
		return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this account", user.Login)
	case !user.Exists() || !actor.IsAdmin():
		return nil
	case !isInPerson(actor, user):
		return s.overrule(ctx, actor, user, blog.Act{Action: blog.UserRemoved})
	}
	others, err := s.HasAdmin(ctx, actor.Login)
	if err != nil {
		return err
	}
	if !others {
		return blog.Errorf(blog.Forbidden, "you are the site's last admin; make another before you leave")
	}
	return nil
}

// Erase completes the deletion of an account, if that is under way. eraseData removes all that it has but its own row.
func (s *Service) Erase(ctx context.Context, login blog.Login, eraseData func(context.Context, blog.Login) error) error {
	user, err := s.config.Store.User(ctx, login)
	if err != nil {
		return err
	}
	if user.Standing != blog.Deleting {
		return nil
	}
	if err := s.unbind(ctx, user); err != nil {
		return err
	}
	if err := eraseData(ctx, login); err != nil {
		return err
	}
	_, err = s.update(ctx, login, func(user *blog.User) error {
		*user = blog.User{Login: login, Standing: blog.Deleted}
		return nil
	})
	return err
}
