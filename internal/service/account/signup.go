package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

var errSignupClosed = blog.Errorf(blog.SignupClosed, "this site takes no sign-ups; ask its admin for an invitation")

// Newcomer is someone who asks for an account.
type Newcomer struct {
	Login blog.Login
	// Password is for a site without a gateway.
	Password string
	// Invite is a code that lets them in although sign-up is closed.
	Invite string
	// GatewayID is how a gateway with ids of its own names them. With it, Login may be empty.
	GatewayID string
}

// SignUp creates an account and returns a token for it.
func (s *Service) SignUp(ctx context.Context, newcomer Newcomer) (token string, err error) {
	if err := s.checkWelcome(ctx, newcomer); err != nil {
		return "", err
	}
	hash, err := s.hasher.hash(ctx, "password", newcomer.Password)
	if err != nil {
		return "", err
	}
	user, err := s.join(ctx, blog.User{Login: newcomer.Login, PasswordHash: hash}, newcomer.Invite)
	if err != nil {
		return "", err
	}
	return s.issueToken(ctx, user)
}

// checkWelcome refuses early what join would refuse, or must not be asked.
func (s *Service) checkWelcome(ctx context.Context, newcomer Newcomer) error {
	switch {
	case newcomer.Invite != "":
		if err := s.CheckInvite(ctx, newcomer.Invite); err != nil {
			return err
		}
	case s.config.SignupClosed:
		return errSignupClosed
	}
	return checkUnofficial(newcomer.Login)
}

// join creates an account, and spends a use of the invitation if there is one.
func (s *Service) join(ctx context.Context, user blog.User, invite string) (blog.User, error) {
	if invite == "" {
		return s.create(ctx, user)
	}
	ctx = context.WithoutCancel(ctx)
	// Looking first keeps a taken login from holding a use that another is waiting for.
	holder, err := s.config.Store.User(ctx, user.Login)
	if err != nil {
		return blog.User{}, err
	}
	if holder.Login != "" {
		return blog.User{}, errTaken(user.Login)
	}
	if err := s.spend(ctx, invite, 1); err != nil {
		return blog.User{}, err
	}
	user, err = s.create(ctx, user)
	if blog.CodeOf(err) == blog.LoginTaken {
		_ = s.spend(ctx, invite, -1) // If the use cannot be given back, the invitation admits one fewer.
	}
	return user, err
}

// Add creates an account for an operator, even if sign-up is closed.
func (s *Service) Add(ctx context.Context, login blog.Login, password string) (blog.User, error) {
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return blog.User{}, err
	}
	return s.create(ctx, blog.User{Login: login, PasswordHash: hash})
}

// AddWithoutPassword is Add for a site behind a gateway.
func (s *Service) AddWithoutPassword(ctx context.Context, login blog.Login) (blog.User, error) {
	return s.create(ctx, blog.User{Login: login})
}
