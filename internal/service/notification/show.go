package notification

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/service/visibility"
)

// atOnce is how many notifications have their senders, posts and comments read at a time.
const atOnce = 16

// show yields those of some stored notifications that viewer is shown. It ends after yielding an error.
func (s *Service) show(ctx context.Context, viewer blog.User, rows []blog.Notification, readThrough blog.PostID) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		filter := s.config.Visibility.ForThreads(ctx, viewer)
		for batch := range slices.Chunk(rows, atOnce) {
			permitted, err := s.permitted(ctx, filter, viewer, batch)
			if err != nil {
				yield(Seen{}, err)
				return
			}
			standing, err := s.standing(ctx, viewer, permitted)
			if err != nil {
				yield(Seen{}, err)
				return
			}
			for _, n := range standing {
				n.Read = n.ID.Compare(readThrough) <= 0
				if !yield(n, nil) {
					return
				}
			}
		}
	}
}

// permitted keeps the notifications whose sender viewer does not ignore, and is shown under their post.
func (s *Service) permitted(ctx context.Context, filter visibility.ThreadFilter, viewer blog.User, rows []blog.Notification) (seen []Seen, _ error) {
	oldest := s.config.Now().Add(-blog.NotificationLifetime)
	rows = slices.DeleteFunc(rows, func(n blog.Notification) bool { return n.IsErased() || n.Dismissed || n.ID.Time().Before(oldest) })
	var logins blog.Logins
	for _, n := range rows {
		logins = append(logins, n.From, cmp.Or(n.Post.Author, viewer.Login))
	}
	slices.Sort(logins)
	logins = slices.Compact(logins)
	users, err := s.config.Accounts.FindAll(ctx, logins)
	if err != nil {
		return nil, err
	}
	user := func(login blog.Login) blog.User {
		i, _ := slices.BinarySearch(logins, login)
		return users[i]
	}
	for _, n := range rows {
		author := cmp.Or(n.Post.Author, viewer.Login)
		shown, err := isShown(filter, user(n.From), author)
		if err != nil {
			return nil, err
		}
		if shown {
			seen = append(seen, Seen{Notification: n, By: user(n.From).WithoutSecrets(), author: user(author).WithoutSecrets()})
		}
	}
	return seen, nil
}

func isShown(filter visibility.ThreadFilter, sender blog.User, author blog.Login) (bool, error) {
	ignored, err := filter.Ignores(sender.Login)
	if err != nil {
		return false, err
	}
	if ignored || !sender.IsActive() {
		return false, nil
	}
	return filter.SeesUserUnder(author, sender)
}

// standing adds each notification's post and comment, and drops those whose cause is gone or hidden.
func (s *Service) standing(ctx context.Context, viewer blog.User, seen []Seen) ([]Seen, error) {
	var refs []blog.PostRef
	for _, n := range seen {
		if !n.Post.ID.IsZero() && !slices.Contains(refs, n.Post) {
			refs = append(refs, n.Post)
		}
	}
	posts, err := s.config.Posts.GetAll(ctx, viewer, refs)
	if err != nil {
		return nil, err
	}
	filter, stands := s.config.Visibility.For(ctx, viewer), make([]bool, len(seen))
	var reads errgroup.Group
	for i, n := range seen {
		if at := slices.IndexFunc(posts, func(post *blog.Post) bool { return post.Ref() == n.Post }); at >= 0 {
			seen[i].About, seen[i].Audience = posts[at], visibility.Effective(n.author, posts[at])
		}
		reads.Go(func() (err error) {
			stands[i], err = s.complete(ctx, filter, &seen[i])
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	var standing []Seen
	for i, n := range seen {
		if stands[i] {
			standing = append(standing, n)
		}
	}
	return standing, nil
}

// complete adds a notification's comment, and reports whether its cause still stands.
func (s *Service) complete(ctx context.Context, filter *visibility.Filter, n *Seen) (bool, error) {
	switch {
	case n.About == nil:
		return n.Post.ID.IsZero() || n.IsFromSite(), nil
	case !n.Comment.IsZero():
		comment, _, err := s.config.Store.Comment(ctx, n.Post, n.Comment)
		if err != nil {
			return false, err
		}
		if comment.IsDeleted() {
			return false, nil
		}
		n.Text, n.FollowersOnly = comment.Text, comment.FollowersOnly
		if err := budget.Reserve(ctx, len(n.Text)); err != nil {
			return false, err
		}
		return filter.SeesComment(comment, n.Audience, s.config.Mentions.Reader(ctx))
	case n.Type == blog.MentionNotification:
		return s.config.Mentions.Reader(ctx).Names(n.About.Caption, n.To)
	}
	return true, nil
}
