package federation

import (
	"context"
	"errors"
	"net"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// Find returns the person whom name@host names, or the person or the post at an https address. It asks their server unless
// they are known. It fails with blog.NotFound for any other text, and is for members only.
func (s *Service) Find(ctx context.Context, typed string) (found blog.PostRef, err error) {
	typed = strings.TrimSpace(typed)
	switch login, _ := blog.ParseAnyLogin(typed); {
	case login.IsRemote():
		found.Author, err = s.findPerson(ctx, login)
	case s.isOwn(typed):
		found, err = s.own(ctx, typed)
	case activitypub.HostOf(typed) != "":
		found, err = s.findAt(ctx, typed)
	default:
		err = errNothing
	}
	switch {
	case err == nil:
		return found, nil
	case isFinal(err), isUnknownHost(err):
		return found, errNothing
	case blog.CodeOf(err) == blog.Internal:
		return found, blog.Causef(err, blog.Unavailable, "the server of %.80q is not answering; try again later", typed)
	}
	return found, err
}

// Discover is Find for a caller who goes on to look the text up among the site's users, and so reports an unknown one itself.
func (s *Service) Discover(ctx context.Context, typed string) error {
	if login, _ := blog.ParseAnyLogin(typed); !login.IsRemote() {
		return nil
	}
	_, err := s.Find(ctx, typed)
	return blog.IgnoreNotFound(err)
}

func isUnknownHost(err error) bool {
	failure, ok := errors.AsType[*net.DNSError](err)
	return ok && failure.IsNotFound
}

func (s *Service) findPerson(ctx context.Context, typed blog.Login) (blog.Login, error) {
	if typed.Host() == s.host {
		login, err := s.loginOfHandle(ctx, typed.Name())
		if err != nil {
			return "", err
		}
		if login == "" {
			return "", errNothing
		}
		return login, nil
	}
	user, err := s.config.Accounts.Get(ctx, typed, blog.NotFound)
	if blog.CodeOf(err) != blog.NotFound {
		return user.Login, err
	}
	id, _, err := s.config.Client.Finger(ctx, typed)
	if err != nil {
		return "", err
	}
	known, err := s.actorAt(ctx, id)
	if err != nil {
		return "", err
	}
	if known.Login != typed {
		err = s.config.Accounts.AddSpelling(ctx, typed, known.Login)
	}
	return known.Login, err
}

func (s *Service) findAt(ctx context.Context, address string) (blog.PostRef, error) {
	ref, err := s.postAt(ctx, address)
	if !errors.Is(err, errNothing) {
		return ref, err
	}
	document, err := s.fetch(ctx, address)
	switch {
	case err != nil:
		return ref, err
	case s.isOwn(document.ID()): // The address led here.
		return s.own(ctx, document.ID())
	case document.IsActor():
		known, err := s.learn(ctx, document)
		return blog.PostRef{Author: known.Login}, err
	}
	if err := s.keepFetched(ctx, document, true); err != nil {
		return ref, err
	}
	return s.postAt(ctx, document.ID())
}
