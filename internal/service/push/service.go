// Package push tells people's devices of notifications and of new posts.
//
// What happens within one burst shares a task, which asks the visibility rule when it runs.
package push

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/webpush"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/words"
)

// Store is the part of store.Store that pushes use.
type Store interface {
	PutDevice(ctx context.Context, device blog.Device) error
	Devices(ctx context.Context, login blog.Login) ([]blog.Device, error)
	DeleteDevice(ctx context.Context, id blog.TokenID) error
	DeviceOwners(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error)

	Site(ctx context.Context) (blog.Site, error)
	Document(ctx context.Context, name string) (string, error)
	PutDocument(ctx context.Context, name, text string) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
}

// Config is what a Service needs.
type Config struct {
	Store         Store
	Trigger       *Trigger
	Sender        *webpush.Sender
	Accounts      *account.Service
	OAuth         *oauth.Service
	Notifications *notification.Service
	Visibility    *visibility.Rule
	Work          *work.Queue
	// ForPages and ForApps write a message as a device's own front has it.
	ForPages, ForApps func(Message) any
	// Language is for those who have none of their own.
	Language *words.Language
	Now      func() time.Time
	Log      *slog.Logger
}

// Service applies the rules.
type Service struct {
	config Config
	key    atomic.Pointer[webpush.Key]
	// turns bounds the tasks that wait for push services.
	turns *gate.Gate
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, turns: gate.New(gate.Config{Work: "sending pushes", Capacity: 32, Queue: 256, MaxWait: 5 * time.Second})}
}

// Key returns the site's.
func (s *Service) Key(ctx context.Context) (webpush.Key, error) {
	if key := s.key.Load(); key != nil {
		return *key, nil
	}
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return webpush.Key{}, err
	}
	key, err := webpush.KeyFrom(site.Secret)
	if err != nil {
		return key, err
	}
	s.key.Store(&key)
	return key, nil
}
