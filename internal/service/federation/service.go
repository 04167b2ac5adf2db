// Package federation follows, and is followed from, other ActivityPub servers. docs/federation.md has the rules.
//
// What goes out is made from the store when it is sent, for a reader on that server, so the visibility rule decides it.
// What comes in is done through the other services, as the remote user who sent it.
package federation

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/markup"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/view"
)

// Mode says which servers a site federates with.
type Mode int

// The modes.
const (
	Off Mode = iota
	// On is all but those that an admin has blocked.
	On
	// AllowList is only those that an admin has allowed.
	AllowList
)

// Store is the part of store.Store that federation uses.
type Store interface {
	Records
	RemoteUsers(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	SetTerms(ctx context.Context, login blog.Login, terms []blog.Term) error
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error)
	Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.Repost, error)
}

// Config is what a Service needs.
type Config struct {
	Store Store
	// Origin is the site's https address, with no slash at its end.
	Origin   string
	SiteName string
	Client   *activitypub.Client
	Domains  *Domains

	Accounts   *account.Service
	Feed       home.Feed
	Mentions   *mention.Service
	Moderation *moderation.Service
	Numbering  *numbering.Service
	Outbox     *outbox.Outbox
	Posts      *post.Service
	Reactions  *reaction.Service
	Relations  *relation.Service
	Views      *view.Service

	Limiter ratelimit.Limiter
	Work    *work.Queue
	Now     func() time.Time
	Log     *slog.Logger
}

// Service applies the rules.
type Service struct {
	config  Config
	records records
	addresses
	key atomic.Pointer[rsa.PrivateKey]
	// These keep an instance's work in order: for each topic, for each topic at an inbox, and for each remote user.
	spreading, sending gate.Locks[string]
	applying           gate.Locks[blog.Login]
	// learning has the actors that are being stored.
	learning gate.Locks[string]
	// turns bounds the tasks that wait for each host, and failing has the hosts whose last one failed.
	turns   *gate.Share[string]
	failing sync.Map
}

// New returns a Service.
func New(config Config) *Service {
	const tasksForAHost = 16
	return &Service{
		config: config, records: records{config.Store, config.Now}, turns: gate.NewShare[string](tasksForAHost),
		addresses: addresses{Site: markup.Site(config.Origin), host: activitypub.HostOf(config.Origin)},
	}
}

// Host is the part of the site's addresses after the @.
func (s *Service) Host() string { return s.host }

// object is what the package mostly handles.
type object = activitypub.Object

// inTurn runs a task that waits for a host, so that a slow one holds up no other. It ends a task that no retry would help.
func (s *Service) inTurn(ctx context.Context, host string, task func() error) error {
	leave, entered := s.turns.TryEnter(host)
	if !entered {
		if _, isFailing := s.failing.Load(host); isFailing {
			return fmt.Errorf("%s is failing", host)
		}
		return work.ErrBusy
	}
	defer leave()
	err := task()
	if err == nil {
		s.failing.Delete(host)
		return nil
	}
	if isFinal(err) {
		s.config.Log.InfoContext(ctx, "dropped something for, or from, another server", "host", host, "reason", err)
		return nil
	}
	s.failing.Store(host, true)
	return err
}

// isFinal reports whether an error is a refusal, by the site's own rules or by another server.
func isFinal(err error) bool {
	code := blog.CodeOf(err)
	return errors.Is(err, activitypub.ErrRefused) || code != "" && code != blog.Unavailable && code != blog.Internal && code != blog.RateLimited
}

// ignoreFinal is for one step of several, whose refusal should not stop the rest.
func ignoreFinal(err error) error {
	if isFinal(err) {
		return nil
	}
	return err
}
