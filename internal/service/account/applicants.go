package account

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
)

// WaitingError is the cause of a blog.AwaitingApproval. It names the login that was applied for.
type WaitingError struct{ Login blog.Login }

func (e WaitingError) Error() string { return "there is an application for " + string(e.Login) }

func errWaiting(login blog.Login) error {
	return blog.Causef(WaitingError{login}, blog.AwaitingApproval, "this account waits for a moderator to approve it; try again later")
}

// apply files an application for an account, and then fails with blog.AwaitingApproval. So does a repeat behind a gateway.
func (s *Service) apply(ctx context.Context, user blog.User, reason string) error {
	if err := s.checkFree(ctx, user.Login); err != nil {
		return err
	}
	application := blog.Application{
		ID: blog.ID(s.ids.Next(s.config.Now())), Login: user.Login, Reason: reason,
		DisplayName: user.DisplayName, PasswordHash: user.PasswordHash, GatewayID: user.GatewayID,
	}
	added, err := s.config.Store.AddApplication(context.WithoutCancel(ctx), application)
	if err != nil {
		return err
	}
	if added {
		return errWaiting(user.Login)
	}
	rival, _, err := s.applicationOf(ctx, user.Login)
	if err != nil {
		return err
	}
	if rival.Login == user.Login && rival.PasswordHash == user.PasswordHash && rival.GatewayID == user.GatewayID {
		return errWaiting(user.Login)
	}
	return errTaken(user.Login)
}

// applicationOf takes a login in any letter case.
func (s *Service) applicationOf(ctx context.Context, login blog.Login) (blog.Application, bool, error) {
	application, _, err := s.config.Store.Application(ctx, login.Shape())
	if application.Login.Caseless() != login.Caseless() {
		return blog.Application{}, false, err
	}
	return application, true, nil
}

// Applicants yields a moderator the applications after an id, oldest first, without their secrets.
func (s *Service) Applicants(ctx context.Context, viewer blog.User, after blog.ID) iter.Seq2[blog.Application, error] {
	if err := viewer.CheckModerator(); err != nil {
		return blog.Failed[blog.Application](err)
	}
	return func(yield func(blog.Application, error) bool) {
		for a, err := range blog.WalkApplications(ctx, after, s.config.Store.Applications) {
			if !yield(blog.Application{ID: a.ID, Login: a.Login, DisplayName: a.DisplayName, Reason: a.Reason}, err) {
				return
			}
		}
	}
}

// AdmitApplicant lets a moderator turn an application into an account. Repeating it is harmless.
func (s *Service) AdmitApplicant(ctx context.Context, actor blog.User, login blog.Login) error {
	if err := actor.CheckModerator(); err != nil {
		return err
	}
	application, found, err := s.applicationOf(ctx, login)
	if err != nil {
		return err
	}
	if !found {
		_, err := s.Get(ctx, login, blog.NotFound)
		return err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.ApplicantAdmitted, Subject: application.Login}); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.createFrom(ctx, application); err != nil {
		return err
	}
	return s.config.Store.DeleteApplication(ctx, application)
}

// createFrom also succeeds if an earlier try made the account.
func (s *Service) createFrom(ctx context.Context, application blog.Application) error {
	user := blog.User{Login: application.Login, DisplayName: application.DisplayName, PasswordHash: application.PasswordHash, GatewayID: application.GatewayID}
	if user.GatewayID != (blog.SecretHash{}) {
		if err := s.takeBinding(ctx, user.GatewayID, user.Login); err != nil {
			return err
		}
	}
	_, refusal := s.create(ctx, user)
	if blog.CodeOf(refusal) != blog.LoginTaken {
		return refusal
	}
	holder, err := s.config.Store.User(ctx, user.Login)
	if err != nil {
		return err
	}
	if holder.Exists() && holder.PasswordHash == user.PasswordHash && holder.GatewayID == user.GatewayID {
		return nil
	}
	return blog.Errorf(blog.LoginTaken, "someone else has taken the login %q since, so this application can only be declined", user.Login)
}

// DeclineApplicant lets a moderator erase an application, which frees its login. Repeating it is harmless.
func (s *Service) DeclineApplicant(ctx context.Context, actor blog.User, login blog.Login) error {
	if err := actor.CheckModerator(); err != nil {
		return err
	}
	application, found, err := s.applicationOf(ctx, login)
	if !found {
		return err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.ApplicantDeclined, Subject: application.Login}); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	holder, err := s.config.Store.User(ctx, application.Login)
	if err != nil {
		return err
	}
	if !isBound(holder, application.GatewayID) {
		if err := s.unbind(ctx, blog.User{Login: application.Login, GatewayID: application.GatewayID}); err != nil {
			return err
		}
	}
	return s.config.Store.DeleteApplication(ctx, application)
}
