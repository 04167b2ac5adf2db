package push

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/oauth"
)

// MaxDevices is how many a user has. One more takes the place of the oldest.
const MaxDevices = 10

// AllTypes is all that a device can be told of.
var AllTypes = []blog.NotificationType{
	blog.PostNotification, blog.LikeNotification, blog.RepostNotification, blog.CommentNotification, blog.MentionNotification, blog.ReplyNotification,
	blog.SubscribeNotification, blog.RequestNotification, blog.ApprovalNotification, blog.RemovalNotification, blog.RejectionNotification,
}

// DeviceID names the device of a session's token.
func DeviceID(login blog.Login, token string) blog.TokenID {
	return blog.TokenID{Login: login, Hash: sha256.Sum256([]byte(token))}
}

func idOf(device blog.Device) blog.TokenID { return blog.TokenID{Login: device.Login, Hash: device.ID} }

// Put subscribes a device, or changes its subscription.
func (s *Service) Put(ctx context.Context, device blog.Device) error {
	if err := s.config.Sender.Check(device); err != nil {
		return err
	}
	if !slices.Contains([]blog.PushPolicy{blog.PushAll, blog.PushFollowed, blog.PushFollowers, blog.PushNone}, device.Policy) {
		return blog.Errorf(blog.InvalidParameter, "a push policy is all, followed, follower or none")
	}
	if err := s.config.Trigger.begin(ctx); err != nil {
		return err
	}
	others, err := s.config.Store.Devices(ctx, device.Login)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other blog.Device) bool { return other.ID == device.ID })
	slices.SortFunc(others, func(a, b blog.Device) int { return b.CreatedAt.Compare(a.CreatedAt) })
	for i, other := range others {
		if other.Endpoint != device.Endpoint && i < MaxDevices-1 {
			continue
		}
		if err := s.Delete(ctx, idOf(other)); err != nil {
			return err
		}
	}
	device.CreatedAt = s.config.Now().UTC()
	return s.config.Store.PutDevice(ctx, device)
}

// Devices returns a user's own.
func (s *Service) Devices(ctx context.Context, login blog.Login) ([]blog.Device, error) {
	return s.config.Store.Devices(ctx, login)
}

// Get returns one of a user's own devices.
func (s *Service) Get(ctx context.Context, id blog.TokenID) (blog.Device, error) {
	devices, err := s.Devices(ctx, id.Login)
	if err != nil {
		return blog.Device{}, err
	}
	if i := slices.IndexFunc(devices, func(device blog.Device) bool { return device.ID == id.Hash }); i >= 0 {
		return devices[i], nil
	}
	return blog.Device{}, blog.Errorf(blog.NotFound, "this device has no push subscription")
}

// Delete ends a subscription. Repeating it is harmless.
func (s *Service) Delete(ctx context.Context, id blog.TokenID) error {
	return s.config.Store.DeleteDevice(ctx, id)
}

// checkSession fails with blog.Unauthenticated once a device has been signed out.
func (s *Service) checkSession(ctx context.Context, device blog.Device) error {
	switch {
	case device.Kind == blog.GatewayDevice:
		return nil
	case oauth.IsAppToken(device.AppToken):
		_, _, err := s.config.OAuth.Authenticate(ctx, device.AppToken)
		return err
	}
	return s.config.Accounts.CheckToken(ctx, idOf(device))
}
