package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// MaxGatewayIDBytes bounds a gateway's id for a user.
const MaxGatewayIDBytes = 255

var errUnbound = blog.Errorf(blog.Unauthenticated, "this caller has no account yet; POST /login makes one")

// Enroll is SignUp for someone whom a gateway vouches for.
func (s *Service) Enroll(ctx context.Context, newcomer Newcomer) (blog.User, error) {
	user, isNew, err := s.enter(ctx, newcomer)
	if err != nil {
		return user, err
	}
	if !isNew {
		return blog.User{}, errTaken(user.Login)
	}
	return user, nil
}

// Admit is SignIn for someone whom a gateway vouches for. It enrolls them if need be.
func (s *Service) Admit(ctx context.Context, newcomer Newcomer) (blog.User, error) {
	user, _, err := s.enter(ctx, newcomer)
	if err != nil {
		return user, err
	}
	if !user.IsActive() {
		return blog.User{}, blog.ErrSuspended
	}
	return user, nil
}

func (s *Service) enter(ctx context.Context, newcomer Newcomer) (user blog.User, isNew bool, err error) {
	if newcomer.GatewayID != "" {
		return s.enterByID(ctx, newcomer)
	}
	if user, err = s.resolve(ctx, newcomer.Login); err != nil {
		return user, false, err
	}
	if user.Exists() {
		return user, false, nil
	}
	if err := s.checkWelcome(ctx, newcomer); err != nil {
		return user, false, err
	}
	if user, err = s.join(ctx, blog.User{Login: newcomer.Login}, newcomer); blog.CodeOf(err) == blog.LoginTaken {
		// A concurrent request may have made the account.
		if rival, _ := s.resolve(cache.Bypass(ctx), newcomer.Login); rival.Exists() {
			return rival, false, nil
		}
	}
	return user, true, err
}

// enterByID binds the id to a login first, and then makes that account. A
// request that finds a binding without its account makes that same account, so
// a race or a crash between the two steps still ends in one.
func (s *Service) enterByID(ctx context.Context, newcomer Newcomer) (_ blog.User, isNew bool, _ error) {
	id, err := hashGatewayID(newcomer.GatewayID)
	if err != nil {
		return blog.User{}, false, err
	}
	for range updateAttempts {
		login, holder, err := s.boundTo(ctx, id)
		if err != nil {
			return holder, false, err
		}
		if isBound(holder, id) {
			return holder, false, nil
		}
		if err := s.checkWelcome(ctx, newcomer); err != nil {
			return blog.User{}, false, err
		}
		if login == "" || holder.Login != "" {
			chosen := cmp.Or(newcomer.Login, blog.Login("user-"+strings.ToLower(rand.Text()[:8])))
			if replaced, err := s.config.Store.ReplaceBinding(ctx, id, login, chosen); err != nil {
				return blog.User{}, false, err
			} else if !replaced {
				continue
			}
			login = chosen
		}
		user, err := s.join(ctx, blog.User{Login: login, GatewayID: id}, newcomer)
		if blog.CodeOf(err) != blog.LoginTaken {
			return user, true, err
		}
		if holder, err = s.config.Store.User(ctx, login); err != nil {
			return holder, false, err
		}
		if isBound(holder, id) {
			return holder, false, nil
		}
		if _, err := s.config.Store.ReplaceBinding(ctx, id, login, ""); err != nil {
			return blog.User{}, false, err
		}
		if login == newcomer.Login {
			return blog.User{}, false, errTaken(login)
		}
	}
	return blog.User{}, false, errContended
}

func hashGatewayID(value string) (blog.SecretHash, error) {
	if value == "" || len(value) > MaxGatewayIDBytes {
		return blog.SecretHash{}, blog.Errorf(blog.InvalidParameter, "a gateway's id is 1 to %d bytes long", MaxGatewayIDBytes)
	}
	return blog.HashSecret(value), nil
}

// boundTo reads the login that an id is bound to, and whoever has that login.
func (s *Service) boundTo(ctx context.Context, id blog.SecretHash) (login blog.Login, holder blog.User, err error) {
	if login, err = s.config.Store.Binding(ctx, id); err != nil {
		return login, holder, err
	}
	if login != "" {
		holder, err = s.config.Store.User(ctx, login)
	}
	return login, holder, err
}

func isBound(user blog.User, id blog.SecretHash) bool { return user.Exists() && user.GatewayID == id }

// Identify returns the active user whom a gateway's id is bound to.
func (s *Service) Identify(ctx context.Context, gatewayID string) (blog.User, error) {
	id, err := hashGatewayID(gatewayID)
	if err != nil {
		return blog.User{}, err
	}
	// A cached binding needs no notices, since the user's row confirms it or has it read again.
	for range 2 {
		login, err := s.bindings.View(ctx).Get(ctx, id, func(ctx context.Context) (blog.Login, error) { return s.config.Store.Binding(ctx, id) })
		if err != nil {
			return blog.User{}, err
		}
		var user blog.User
		if login != "" {
			user, err = s.Find(ctx, login)
		}
		switch {
		case err != nil:
			return blog.User{}, err
		case !isBound(user, id):
			s.bindings.Invalidate(id)
		case !user.IsActive():
			return blog.User{}, blog.ErrSuspended
		default:
			return user, nil
		}
	}
	return blog.User{}, errUnbound
}

// BoundLogin tells an admin whose account an outside id is bound to.
func (s *Service) BoundLogin(ctx context.Context, viewer blog.User, gatewayID string) (blog.Login, error) {
	if err := viewer.CheckAdmin(); err != nil {
		return "", err
	}
	id, err := hashGatewayID(gatewayID)
	if err != nil {
		return "", err
	}
	_, holder, err := s.boundTo(ctx, id)
	if err != nil {
		return "", err
	}
	if !isBound(holder, id) {
		return "", blog.Errorf(blog.NotFound, "no account is bound to that id")
	}
	return holder.Login, nil
}

// createBound is create for a user who may have an outside id. As in enterByID, the binding comes first.
func (s *Service) createBound(ctx context.Context, user blog.User, gatewayID string) (_ blog.User, err error) {
	if gatewayID == "" {
		return s.create(ctx, user)
	}
	if user.GatewayID, err = hashGatewayID(gatewayID); err != nil {
		return blog.User{}, err
	}
	if err := s.takeBinding(ctx, user.GatewayID, user.Login); err != nil {
		return blog.User{}, err
	}
	return s.create(ctx, user)
}

// takeBinding binds an id to a login, unless it is another account's.
func (s *Service) takeBinding(ctx context.Context, id blog.SecretHash, login blog.Login) error {
	old, holder, err := s.boundTo(ctx, id)
	if err != nil {
		return err
	}
	if isBound(holder, id) && holder.Login != login {
		return blog.Errorf(blog.LoginTaken, "that id is bound to %q", holder.Login)
	}
	replaced, err := s.config.Store.ReplaceBinding(ctx, id, old, login)
	if err != nil {
		return err
	}
	if !replaced {
		return errContended
	}
	return nil
}

// Bind lets an operator give an account its gateway id, in place of any that it had.
func (s *Service) Bind(ctx context.Context, login blog.Login, gatewayID string) error {
	id, err := hashGatewayID(gatewayID)
	if err != nil {
		return err
	}
	user, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return err
	}
	if err := s.takeBinding(ctx, id, user.Login); err != nil {
		return err
	}
	if _, err := s.updateExisting(ctx, user.Login, func(user *blog.User) { user.GatewayID = id }); err != nil {
		return err
	}
	if user.GatewayID == id {
		return nil
	}
	return s.unbind(ctx, user)
}

func (s *Service) unbind(ctx context.Context, user blog.User) error {
	if user.GatewayID == (blog.SecretHash{}) {
		return nil
	}
	_, err := s.config.Store.ReplaceBinding(ctx, user.GatewayID, user.Login, "")
	return err
}
