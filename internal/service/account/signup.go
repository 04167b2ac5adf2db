package account

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Signup is what becomes of a newcomer who has no invitation.
type Signup int

// The ways to take newcomers.
const (
	SignupOpen Signup = iota
	SignupByApproval
	SignupClosed
)

var errSignupClosed = blog.Errorf(blog.SignupClosed, "this site takes no sign-ups; ask its admin for an invitation")

// Newcomer is someone who asks for an account.
type Newcomer struct {
	Login       blog.Login
	DisplayName string
	// Password is for a site without a gateway.
	Password string
	// Invite is a code that lets them in although sign-up is closed.
	Invite string
	// Reason is for the moderators, where sign-up is by approval.
	Reason string
	// GatewayID is how a gateway with ids of its own names them. With it, Login may be empty.
	GatewayID string
}

// SignUp creates an account and returns a token for it, or else files an application and fails with blog.AwaitingApproval.
func (s *Service) SignUp(ctx context.Context, newcomer Newcomer) (token string, err error) {
	if err := s.checkWelcome(ctx, newcomer); err != nil {
		return "", err
	}
	hash, err := s.hasher.hash(ctx, "password", newcomer.Password)
	if err != nil {
		return "", err
	}
	user, err := s.join(ctx, blog.User{Login: newcomer.Login, PasswordHash: hash}, newcomer)
	if err != nil {
		return "", err
	}
	return s.issueToken(ctx, user)
}

// checkWelcome refuses early what join would refuse, or must not be asked.
func (s *Service) checkWelcome(ctx context.Context, newcomer Newcomer) error {
	switch {
	case newcomer.Invite != "":
		if _, err := s.CheckInvite(ctx, newcomer.Invite); err != nil {
			return err
		}
	case s.config.Signup == SignupClosed:
		return errSignupClosed
	}
	if err := blog.CheckText("reason", newcomer.Reason, blog.MaxReasonLength); err != nil {
		return err
	}
	if err := blog.CheckText("display_name", newcomer.DisplayName, blog.MaxDisplayNameLength); err != nil {
		return err
	}
	return checkUnofficial(newcomer.Login)
}

// join creates an account, and spends a use of the invitation if there is one.
func (s *Service) join(ctx context.Context, user blog.User, newcomer Newcomer) (blog.User, error) {
	invite := newcomer.Invite
	if user.DisplayName = blog.CleanName(newcomer.DisplayName); IsSetupCode(invite) {
		user.Role = blog.Admin
	}
	if invite == "" && s.config.Signup == SignupByApproval {
		return blog.User{}, s.apply(ctx, user, newcomer.Reason)
	}
	if invite == "" {
		return s.create(ctx, user)
	}
	ctx = context.WithoutCancel(ctx)
	// Looking first keeps a taken login from holding a use that another is waiting for.
	if err := s.checkFree(ctx, user.Login); err != nil {
		return blog.User{}, err
	}
	if err := s.spend(ctx, invite, 1); err != nil {
		return blog.User{}, err
	}
	user, err := s.create(ctx, user)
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

// AddFor lets an admin's backend create an account, even if sign-up is closed. It needs no password, since a key can act as it.
func (s *Service) AddFor(ctx context.Context, actor blog.User, newcomer Newcomer) (_ blog.User, err error) {
	if err := actor.CheckAdmin(); err != nil {
		return blog.User{}, err
	}
	if err := blog.CheckText("display_name", newcomer.DisplayName, blog.MaxDisplayNameLength); err != nil {
		return blog.User{}, err
	}
	user := blog.User{Login: newcomer.Login, DisplayName: blog.CleanName(newcomer.DisplayName)}
	if newcomer.Password != "" {
		if user.PasswordHash, err = s.hasher.hash(ctx, "password", newcomer.Password); err != nil {
			return blog.User{}, err
		}
	}
	if err := s.checkFree(ctx, user.Login); err != nil {
		return blog.User{}, err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.UserAdded, Subject: user.Login}); err != nil {
		return blog.User{}, err
	}
	return s.createBound(ctx, user, newcomer.GatewayID)
}

// Load adds an account from an operator's list, with any outside id, and leaves one that is there as it is.
// With isIndexed, one that is there is known to have its search terms.
func (s *Service) Load(ctx context.Context, user blog.User, gatewayID string, isIndexed bool) error {
	if err := blog.CheckText("display_name", user.DisplayName, blog.MaxDisplayNameLength); err != nil {
		return err
	}
	user.DisplayName = blog.CleanName(user.DisplayName)
	there, err := s.resolve(ctx, user.Login)
	switch {
	case err != nil:
		return err
	case !there.Exists():
		_, err := s.createBound(ctx, user, gatewayID)
		return err
	case gatewayID != "" && there.GatewayID != blog.HashSecret(gatewayID):
		return blog.Errorf(blog.LoginTaken, "%q is here already, without that id; if it is theirs, run img2web user bind", there.Login)
	case !isIndexed:
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.TermsChanged, Login: there.Login})
	}
	return nil
}

// AddWithoutPassword is Add for a site behind a gateway.
func (s *Service) AddWithoutPassword(ctx context.Context, login blog.Login) (blog.User, error) {
	return s.create(ctx, blog.User{Login: login})
}
