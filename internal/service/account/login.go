package account

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// officialLogins seem to speak for the site, so only an operator can give them out.
var officialLogins = []string{
	"abuse", "admin", "administrator", "admins", "help", "helpdesk", "hostmaster", "img2web", "mod", "moderator", "moderators",
	"mods", "noreply", "official", "postmaster", "root", "security", "staff", "support", "sysadmin", "system", "webmaster",
}

var withoutPunctuation = strings.NewReplacer("_", "", ".", "", "-", "")

func checkUnofficial(login blog.Login) error {
	if slices.Contains(officialLogins, withoutPunctuation.Replace(string(login.Shape()))) {
		return blog.Errorf(blog.LoginTaken, "the login %q would seem to speak for the site; choose another", login)
	}
	return nil
}

func errTaken(login blog.Login) error {
	return blog.Errorf(blog.LoginTaken, "the login %q is taken, or looks like one that is; choose another", login)
}

// resolve returns the user who has, or had, a login. Failing that, it returns
// the one whose login differs only in letter case, or nobody.
func (s *Service) resolve(ctx context.Context, login blog.Login) (blog.User, error) {
	if login.IsRemote() && login.Host() == s.config.Host {
		login = login.Name()
	}
	user, err := s.Find(ctx, login)
	if err != nil {
		return blog.User{}, err
	}
	if shape := login.Shape(); user.Login == "" && shape != login {
		if user, err = s.Find(ctx, shape); err != nil {
			return blog.User{}, err
		}
	}
	if user.Standing == blog.Reserved {
		if user, err = s.Find(ctx, user.ReservedFor); err != nil {
			return blog.User{}, err
		}
	}
	if user.Login != login && !login.IsRemote() && user.Login.Caseless() != login.Caseless() {
		return blog.User{}, nil
	}
	return user, nil
}

// withAccents returns the one login that is typed so on a keyboard without accents, if the typed one is nobody's. Otherwise it returns the typed one.
func (s *Service) withAccents(ctx context.Context, typed blog.Login) (blog.Login, error) {
	holder, err := s.resolve(ctx, typed)
	if err != nil {
		return "", err
	}
	if holder.Login != "" {
		return typed, nil
	}
	terms, err := s.config.Store.Terms(ctx, blog.LoginTerm, string(typed), 2)
	terms = slices.DeleteFunc(terms, func(term blog.Term) bool { return term.Word != string(typed) })
	if len(terms) == 1 {
		return terms[0].Login, nil
	}
	return typed, err
}

// checkFree refuses a login that create would, as far as a read can tell.
func (s *Service) checkFree(ctx context.Context, login blog.Login) error {
	for _, name := range slices.Compact([]blog.Login{login, login.Shape()}) {
		holder, err := s.config.Store.User(ctx, name)
		if err != nil {
			return err
		}
		if holder.Login != "" && holder.ReservedFor != login {
			return errTaken(login)
		}
	}
	return nil
}

// create makes an account, unless its login or a lookalike of it ever was taken.
func (s *Service) create(ctx context.Context, user blog.User) (blog.User, error) {
	user.Standing, user.JoinedAt, user.Revision = blog.Active, s.config.Now().UTC().Truncate(time.Second), newRevision()
	reserved, err := s.ReserveShape(ctx, user.Login)
	if err != nil {
		return blog.User{}, err
	}
	if !reserved {
		return blog.User{}, errTaken(user.Login)
	}
	err = s.config.Outbox.TellIfNew(ctx, blog.News{Type: blog.UserCreatedNews, Login: user.Login}, func() error {
		created, err := s.write(ctx, user.Login, func(ctx context.Context) (bool, error) { return s.config.Store.CreateUser(ctx, user) })
		if err != nil {
			return err
		}
		if !created {
			return errTaken(user.Login)
		}
		return nil
	})
	if err != nil {
		return blog.User{}, err
	}
	s.config.Work.Emit(ctx, blog.Event{Kind: blog.TermsChanged, Login: user.Login})
	return user, nil
}

// ReserveShape reports whether a login holds its shape, and takes the shape if
// it is free. The shape is a row among the users, so the one transaction that
// makes a plain login also finds its lookalikes.
func (s *Service) ReserveShape(ctx context.Context, login blog.Login) (bool, error) {
	shape := login.Shape()
	if shape == login {
		return true, nil
	}
	holder, err := s.Find(cache.Bypass(ctx), shape)
	if err != nil {
		return false, err
	}
	if holder.Login != "" {
		return holder.ReservedFor == login, nil
	}
	row := blog.User{Login: shape, Standing: blog.Reserved, ReservedFor: login, Revision: newRevision()}
	created, err := s.write(ctx, shape, func(ctx context.Context) (bool, error) { return s.config.Store.CreateUser(ctx, row) })
	if err != nil {
		return false, err
	}
	if created {
		return true, nil
	}
	holder, err = s.Find(cache.Bypass(ctx), shape)
	return holder.ReservedFor == login, err
}
