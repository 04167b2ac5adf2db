package account

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

// checkOutranks refuses an act on someone whose role is not below the actor's.
func checkOutranks(actor, user blog.User) error {
	switch {
	case actor.Outranks(user):
		return nil
	case user.IsAdmin():
		return blog.Errorf(blog.Forbidden, "%q is an admin, and only img2web user admin --undo takes that away", user.Login)
	}
	return blog.Errorf(blog.Forbidden, "%q is a moderator, so only an admin can do this", user.Login)
}

// overrule checks that an act on another's account is allowed, and records it.
func (s *Service) overrule(ctx context.Context, actor, user blog.User, act blog.Act) error {
	if user.Login.IsRemote() && act.Action != blog.UserSuspended && act.Action != blog.UserReinstated {
		return blog.Errorf(blog.Forbidden, "%q is on another server, so you can only suspend them", user.Login)
	}
	if err := checkOutranks(actor, user); err != nil {
		return err
	}
	act.Subject = user.Login
	return s.config.Audit.Record(ctx, actor, act)
}

// updateBelow is update that checks the roles again, since the user may have been promoted meanwhile.
func (s *Service) updateBelow(ctx context.Context, actor blog.User, login blog.Login, change func(*blog.User)) error {
	_, err := s.update(ctx, login, func(user *blog.User) error {
		if !user.Exists() {
			return blog.NoSuchUser(blog.NotFound, string(login))
		}
		if err := checkOutranks(actor, *user); err != nil {
			return err
		}
		change(user)
		return nil
	})
	return err
}

// SetRole lets an admin give a role to anyone who is not an admin. Repeating it is harmless.
func (s *Service) SetRole(ctx context.Context, actor blog.User, login blog.Login, role blog.Role) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	meant, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if meant.Role == role {
		return nil
	}
	if err := s.overrule(ctx, actor, meant, blog.Act{Action: blog.RoleGiven, Detail: role.String()}); err != nil {
		return err
	}
	return s.updateBelow(ctx, actor, meant.Login, func(user *blog.User) {
		// Whoever made a reset link for the member must not get the role by it.
		user.Role, user.ResetCode = role, blog.SecretHash{}
	})
}

// SetSuspended lets a moderator end the tokens of someone below them and hide their posts, or show the posts again.
func (s *Service) SetSuspended(ctx context.Context, actor blog.User, login blog.Login, suspended bool) error {
	if err := actor.CheckModerator(); err != nil {
		return err
	}
	meant, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if meant.Login == actor.Login {
		return blog.Errorf(blog.Forbidden, "you cannot suspend or reinstate your own account")
	}
	act, standing := blog.Act{Action: blog.UserReinstated}, blog.Active
	if suspended {
		act, standing = blog.Act{Action: blog.UserSuspended}, blog.OnSuspension
	}
	if err := s.overrule(ctx, actor, meant, act); err != nil {
		return err
	}
	return s.config.Work.Commit(ctx, blog.Event{Kind: blog.SuspensionChanged, Login: meant.Login}, func(ctx context.Context) error {
		return s.updateBelow(ctx, actor, meant.Login, func(user *blog.User) {
			if user.Standing = standing; suspended {
				endTokens(user)
			}
		})
	})
}

// Trust notes that one of a user's posts has been released.
func (s *Service) Trust(ctx context.Context, login blog.Login) error {
	_, err := s.updateExisting(ctx, login, func(user *blog.User) { user.Trusted = true })
	return err
}

// Staff shows a moderator the admins, and then the moderators.
func (s *Service) Staff(ctx context.Context, viewer blog.User) (staff []blog.User, _ error) {
	if err := viewer.CheckModerator(); err != nil {
		return nil, err
	}
	for _, kind := range []blog.TermKind{blog.AdminTerm, blog.ModeratorTerm} {
		terms, err := s.config.Store.Terms(ctx, kind, string(kind), blog.PageSize)
		if err != nil {
			return nil, err
		}
		for _, term := range terms {
			user, err := s.config.Store.User(ctx, term.Login)
			if err != nil {
				return nil, err
			}
			if user.Role.String() == string(kind) {
				staff = append(staff, visibility.Profile(viewer, user))
			}
		}
	}
	return staff, nil
}

// HasAdmin reports whether any active account but except is an admin.
func (s *Service) HasAdmin(ctx context.Context, except blog.Login) (bool, error) {
	staff, err := s.Staff(ctx, blog.Operator)
	return slices.ContainsFunc(staff, func(user blog.User) bool { return user.IsAdmin() && user.IsActive() && user.Login != except }), err
}
