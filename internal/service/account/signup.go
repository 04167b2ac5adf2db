package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

var errSignupClosed = blog.Errorf(blog.SignupClosed, "this site takes no sign-ups; ask its admin for an account")

// SignUp creates an account and returns a token for it.
func (s *Service) SignUp(ctx context.Context, login blog.Login, password string) (token string, err error) {
	if s.config.SignupClosed {
		return "", errSignupClosed
	}
	user, err := s.Add(ctx, login, password)
	if err != nil {
		return "", err
	}
	return s.issueToken(ctx, user)
}

// Add creates an account for an operator, even if sign-up is closed.
func (s *Service) Add(ctx context.Context, login blog.Login, password string) (blog.User, error) {
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return blog.User{}, err
	}
	return s.create(ctx, login, hash)
}

// AddWithoutPassword is Add for a site behind a gateway.
func (s *Service) AddWithoutPassword(ctx context.Context, login blog.Login) (blog.User, error) {
	return s.create(ctx, login, "")
}

// Enroll is SignUp for someone whom a gateway vouches for.
func (s *Service) Enroll(ctx context.Context, login blog.Login) (blog.User, error) {
	if s.config.SignupClosed {
		return blog.User{}, errSignupClosed
	}
	return s.AddWithoutPassword(ctx, login)
}

// Admit is SignIn for someone whom a gateway vouches for. It enrolls them if need be.
func (s *Service) Admit(ctx context.Context, login blog.Login) (blog.User, error) {
	user, err := s.Find(ctx, login)
	if err == nil && !user.Exists() {
		user, err = s.Enroll(ctx, login)
	}
	if blog.CodeOf(err) == blog.LoginTaken {
		// Either the account is deleted, or a concurrent request made it.
		if rival, _ := s.config.Store.User(ctx, login); rival.Exists() {
			user, err = rival, nil
		}
	}
	if err == nil && !user.IsActive() {
		return blog.User{}, blog.ErrSuspended
	}
	return user, err
}

func (s *Service) create(ctx context.Context, login blog.Login, passwordHash string) (blog.User, error) {
	ctx = context.WithoutCancel(ctx)
	user := blog.User{Login: login, Standing: blog.Active, PasswordHash: passwordHash, Revision: newRevision()}
	created, err := s.config.Store.CreateUser(ctx, user)
	// Even a refusal may outdate a cached "no such user", if the winner's notice is still to come.
	s.config.Notices.Publish(ctx, blog.Change{Kind: blog.UserChanged, Login: login})
	if err == nil && !created {
		return blog.User{}, blog.Errorf(blog.LoginTaken, "the login %q is taken; choose another", login)
	}
	return user, err
}
