package federation

import (
	"context"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// inboxes has, for each, one of the people for whom it is told something.
type inboxes map[string]blog.Login

// addPeople adds the inboxes of the remote ones among some people, unless they are there. It leaves out those who are suspended or forgotten.
func (s *Service) addPeople(ctx context.Context, to inboxes, people ...blog.Login) error {
	for _, login := range people {
		if _, err := s.addPerson(ctx, to, login); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) addPerson(ctx context.Context, to inboxes, login blog.Login) (isShared bool, _ error) {
	if !login.IsRemote() {
		return false, nil
	}
	user, err := s.config.Accounts.Find(ctx, login)
	if !user.IsActive() {
		return false, err
	}
	known, err := s.actorOf(ctx, login)
	if err != nil {
		return false, blog.IgnoreNotFound(err)
	}
	if inbox := known.anyInbox(); to[inbox] == "" {
		to[inbox] = login
	}
	return known.SharedInbox != "", nil
}

// followersInboxes reads one actor for each host that has a shared inbox.
func (s *Service) followersInboxes(ctx context.Context, login blog.Login) (inboxes, error) {
	to, isReached := inboxes{}, map[string]bool{}
	for follower, err := range blog.WalkList(ctx, blog.Subscription.To(login), s.config.Store.Logins) {
		if err != nil {
			return nil, err
		}
		if host := follower.Host(); host != "" && !isReached[host] {
			if isReached[host], err = s.addPerson(ctx, to, follower); err != nil {
				return nil, err
			}
		}
	}
	return to, nil
}

// ownInbox is for what concerns one person alone.
func (s *Service) ownInbox(ctx context.Context, login blog.Login) (inboxes, error) {
	known, err := s.actorOf(ctx, login)
	return inboxes{known.Inbox: login}, err
}

// addMentioned adds the remote people whom a text mentions. It looks for those who are not known, and passes over any that it cannot find now.
func (s *Service) addMentioned(ctx context.Context, to inboxes, text string) error {
	asked := 0
	for _, mark := range blog.Marks(text) {
		if strings.Contains(mark.Handle, "@") && asked < blog.MaxMentions {
			asked++
			_ = s.Discover(ctx, strings.TrimRight(mark.Handle, ".-")) // A server that is down must not hold up the followers.
		}
	}
	mentioned, err := s.config.Mentions.Reader(ctx).In(text)
	if err != nil {
		return err
	}
	return s.addPeople(ctx, to, mentioned...)
}
