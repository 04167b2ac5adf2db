package push

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/webpush"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/words"
)

// tell sends a user's devices the news that they want. A device that fails gets a task of
// its own, whose try names it in only, and which is the one to return that failure.
func (s *Service) tell(ctx context.Context, login blog.Login, only string, newsFor func(blog.User) ([]notification.Seen, error)) error {
	devices, err := s.config.Store.Devices(ctx, login)
	devices = slices.DeleteFunc(devices, func(device blog.Device) bool { return only != "" && only != nameOf(device) })
	if len(devices) == 0 {
		return err
	}
	user, err := s.config.Accounts.Find(ctx, login)
	if !user.IsActive() {
		return err
	}
	user.Role = blog.Member // An app never sees as an admin.
	news, err := newsFor(user)
	if err != nil {
		return err
	}
	var sends errgroup.Group
	for _, device := range devices {
		message := Message{Device: device, Language: cmp.Or(words.Find(user.Language), words.Find(device.Language), s.config.Language)}
		sends.Go(func() error {
			for _, message.Seen = range news {
				err := s.send(ctx, message)
				if err != nil && only == "" && ctx.Err() == nil {
					err = s.config.Work.Retry(ctx, s.retryOf(message), err)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return sends.Wait()
}

func nameOf(device blog.Device) string { return hex.EncodeToString(device.ID[:8]) }

func (s *Service) retryOf(m Message) blog.Event {
	// A task that has not Landed would be done a second time.
	event := blog.Event{Kind: blog.PushFailed, Login: m.To, Endpoint: nameOf(m.Device), ID: blog.NewID(s.config.Now()), Landed: true}
	if m.Type == blog.PostNotification {
		event.Post = m.Post
	} else {
		event.Notification = m.ID
	}
	return event
}

// send fails only if another try may work.
func (s *Service) send(ctx context.Context, m Message) error {
	if wanted, err := s.isWanted(ctx, m); !wanted {
		return err
	}
	err := s.checkSession(ctx, m.Device)
	if err == nil {
		err = s.deliver(ctx, m)
	}
	switch {
	case blog.CodeOf(err) == blog.Unauthenticated, errors.Is(err, webpush.ErrDead):
		return s.Delete(ctx, idOf(m.Device))
	case errors.Is(err, webpush.ErrRefused):
		s.config.Log.WarnContext(ctx, "gave up on a push", "login", m.To, "error", err)
		return nil
	}
	return err
}

func (s *Service) isWanted(ctx context.Context, m Message) (bool, error) {
	following := blog.Subscription.From(m.To).Edge(m.From)
	switch policy := m.Device.Policy; {
	case !slices.Contains(m.Device.Types, m.Type):
		return false, nil
	case policy == blog.PushFollowed:
		return s.config.Store.HasEdge(ctx, following)
	case policy == blog.PushFollowers:
		return s.config.Store.HasEdge(ctx, following.Reversed())
	default:
		return policy == blog.PushAll, nil
	}
}

func (s *Service) deliver(ctx context.Context, m Message) error {
	write := s.config.ForPages
	if m.Device.Kind == blog.AppDevice {
		write = s.config.ForApps
	}
	body, err := json.Marshal(write(m))
	if err != nil {
		return err
	}
	key, err := s.Key(ctx)
	if err != nil {
		return err
	}
	return s.config.Sender.Send(ctx, key, m.Device, m.Topic(), body)
}
