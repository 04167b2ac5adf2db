package push

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/webpush"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/notification"
)

const (
	// listenersAtOnce is how many people one task tells of a post. The next task goes on from there.
	listenersAtOnce = 256
	sendsAtOnce     = 16
	// mostOfABurst bounds the notifications that are read for one task.
	mostOfABurst = 50
)

// InTurn bounds how many of a handler's tasks wait for push services.
func (s *Service) InTurn(handle work.Handler) work.Handler {
	return func(ctx context.Context, event blog.Event) error {
		if s.config.Now().Sub(event.ID.Time()) > webpush.Lifetime {
			return nil // It is no longer news.
		}
		leave, err := s.turns.Enter(ctx, 1)
		if err != nil {
			return work.ErrBusy
		}
		defer leave()
		return handle(ctx, event)
	}
}

// PushPost is the handler of blog.PostPushDue.
func (s *Service) PushPost(ctx context.Context, event blog.Event) error {
	listeners, err := s.config.Trigger.listeners(ctx, event.Post.Author, event.Other, listenersAtOnce)
	if err != nil {
		return err
	}
	author, post, err := s.postOf(ctx, event.Post)
	if post == nil {
		return err
	}
	var sends errgroup.Group
	sends.SetLimit(sendsAtOnce)
	for _, login := range listeners {
		sends.Go(func() error {
			return s.tell(ctx, login, "", func(user blog.User) ([]notification.Seen, error) { return s.newsOfPost(ctx, user, author, post) })
		})
	}
	if err := sends.Wait(); err != nil {
		return err
	}
	if len(listeners) < listenersAtOnce {
		return nil
	}
	event.Other = listeners[len(listeners)-1]
	next, err := s.config.Work.Stage(ctx, event)
	if err != nil {
		return err
	}
	next.Start(ctx)
	return nil
}

// postOf returns no post if it is gone.
func (s *Service) postOf(ctx context.Context, ref blog.PostRef) (blog.User, *blog.Post, error) {
	author, err := s.config.Accounts.Find(ctx, ref.Author)
	if err != nil {
		return author, nil, err
	}
	post, found, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
	if !found || post.IsGone() {
		return author, nil, err
	}
	return author, &post, nil
}

// newsOfPost returns the post as a notification, if a user wants to hear of it and may see it.
func (s *Service) newsOfPost(ctx context.Context, user, author blog.User, post *blog.Post) ([]notification.Seen, error) {
	if user.Login == author.Login {
		return nil, nil
	}
	follows, err := s.config.Store.HasEdge(ctx, blog.Subscription.From(user.Login).Edge(author.Login))
	if err != nil {
		return nil, err
	}
	wants := s.config.Trigger.config.Everyone && !user.OnlyChosen
	if follows && !wants {
		if wants, err = s.config.Store.HasEdge(ctx, blog.Bell.From(user.Login).Edge(author.Login)); err != nil {
			return nil, err
		}
	}
	if !wants {
		return nil, nil
	}
	if shown, err := s.config.Visibility.For(ctx, user).Announces(author, post, follows); !shown {
		return nil, err
	}
	n := blog.Notification{ID: post.ID, To: user.Login, From: author.Login, Type: blog.PostNotification, Post: post.Ref()}
	return []notification.Seen{{Notification: n, By: author.WithoutSecrets(), About: post}}, nil
}

// PushNotifications is the handler of blog.NotificationPushDue. Of the burst's unread ones, it pushes the newest of each topic.
func (s *Service) PushNotifications(ctx context.Context, event blog.Event) error {
	start := event.ID.Time()
	query := blog.PageQuery{Limit: mostOfABurst, Since: blog.FirstPostIDAt(start), Before: blog.FirstPostIDAt(start.Add(s.config.Trigger.config.Burst))}
	return s.tell(ctx, event.Login, "", func(user blog.User) (news []notification.Seen, _ error) {
		page, err := s.config.Notifications.Page(ctx, user, query, notification.All)
		for _, n := range page.Seen {
			isImported := n.Type == blog.MentionNotification && n.Comment.IsZero() && !n.About.Origin.Import.IsZero()
			isTold := slices.ContainsFunc(news, func(newer notification.Seen) bool { return topicOf(newer.Notification) == topicOf(n.Notification) })
			if !n.Read && !isImported && !isTold {
				news = append(news, n)
			}
		}
		return news, err
	})
}

// PushAgain is the handler of blog.PushFailed.
func (s *Service) PushAgain(ctx context.Context, event blog.Event) error {
	return s.tell(ctx, event.Login, event.Endpoint, func(user blog.User) ([]notification.Seen, error) {
		if event.Notification.IsZero() {
			author, post, err := s.postOf(ctx, event.Post)
			if post == nil {
				return nil, err
			}
			return s.newsOfPost(ctx, user, author, post)
		}
		n, err := s.config.Notifications.Get(ctx, user, event.Notification)
		if err != nil {
			return nil, blog.IgnoreNotFound(err)
		}
		if n.Read {
			return nil, nil
		}
		return []notification.Seen{n}, nil
	})
}
