// Package upkeep keeps what is derived in step with what it is derived from. It
// follows up on the other services' events, and repairs what a crash leaves.
package upkeep

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/push"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that upkeep uses.
type Store interface {
	User(ctx context.Context, login blog.Login) (blog.User, error)
	blog.UserTables
	PurgeUser(ctx context.Context, login blog.Login) error
	SetSuspension(ctx context.Context, login blog.Login, suspended bool) error
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	PurgePost(ctx context.Context, post blog.PostRef) error
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error]
	RepairReactionsBy(ctx context.Context, login blog.Login) ([]blog.PostRef, error)
	Site(ctx context.Context) (blog.Site, error)
	SetDerived(ctx context.Context, version int) error
	SetCheck(ctx context.Context, check blog.Check) error
	Ready(ctx context.Context) error
}

// Config is what a Service needs.
type Config struct {
	Store Store
	// Version is the schema's.
	Version int
	// IsEmbedded says that the store is on this server's disk, which may fill up.
	IsEmbedded bool
	// LeavesFederation is for a command, which stores the tasks of federation for a server to do.
	LeavesFederation bool
	Media            interface {
		// FreeDeleted frees the files that deleted posts and accounts have left.
		FreeDeleted(ctx context.Context) error
	}
	Notices changes.Bus
	Work    *work.Queue
	Log     *slog.Logger

	Accounts  *account.Service
	Discovery *discovery.Service
	// Federation is nil on a site that does not federate.
	Federation    *federation.Service
	Notifications *notification.Service
	Numbering     *numbering.Service
	Outbox        *outbox.Outbox
	Posts         *post.Service
	Push          *push.Service
	Reactions     *reaction.Service
	Relations     *relation.Service
	Stats         *stats.Counter
	Tallies       *tally.Service
	Uploads       *upload.Service
	Visibility    *visibility.Rule
}

// Service applies the rules.
type Service struct {
	config  Config
	started time.Time
	// hurryRoom is bounded, since anyone may ask whether the site is ready.
	hurryRoom rate.Sometimes
}

const repairJob, checkJob, roomJob = "repair", "check", "room"

// New returns a Service, and gives config.Work all its handlers and jobs.
func New(config Config) *Service {
	s := &Service{config: config, started: time.Now(), hurryRoom: rate.Sometimes{Interval: 5 * time.Second}}
	for kind, handler := range map[blog.EventKind]work.Handler{
		blog.PostCreated: s.postSaved,
		blog.PostEdited:  s.postSaved,
		blog.PostDeleted: s.postDeleted,
		blog.HoldChanged: func(ctx context.Context, e blog.Event) error { return config.Posts.PointToHeld(ctx, e.Post) },
		blog.Liked:       s.liked,
		blog.Reposted: func(ctx context.Context, e blog.Event) error {
			return config.Notifications.Reposted(ctx, e.Login, e.Post)
		},
		blog.Commented:         s.commented,
		blog.Subscribed:        onEdge(blog.Subscription, config.Notifications.Subscribed),
		blog.Requested:         onEdge(blog.Request, config.Notifications.Subscribed),
		blog.RequestWithdrawn:  onEdge(blog.Request, config.Notifications.Withdrawn),
		blog.RequestApproved:   onEdge(blog.Request, config.Notifications.Approved),
		blog.BlockChanged:      onEdge(blog.Block, s.blockChanged),
		blog.UserWentPublic:    onUser(s.wentPublic),
		blog.UserWentPrivate:   onUser(config.Discovery.Relist),
		blog.TermsChanged:      onUser(config.Discovery.Index),
		blog.SuspensionChanged: onUser(s.suspensionChanged),
		blog.UserDeleted:       onUser(s.eraseAccount),
		blog.RepairFailed:      onUser(s.repairLogin),
		blog.TrashExpired:      func(ctx context.Context, e blog.Event) error { return config.Posts.Expire(ctx, e.Post) },
		blog.FilesAbandoned:    config.Posts.FreeAbandoned,
		blog.ImportPublished: func(ctx context.Context, e blog.Event) error {
			return config.Posts.PublishImport(ctx, e.Login, e.ID, e.Visibility)
		},
		blog.ImportUndone: func(ctx context.Context, e blog.Event) error { return config.Posts.UndoImport(ctx, e.Login, e.ID) },
		blog.ServerDied:   func(ctx context.Context, _ blog.Event) error { return config.Work.Restart(ctx, repairJob) },
	} {
		config.Work.Handle(kind, handler)
	}
	config.Work.HandleDeliveries(blog.ClipUploaded, config.Uploads.Transcode)
	config.Work.HandleDeliveries(blog.WebhookDue, config.Outbox.Deliver)
	config.Work.HandleDeliveries(blog.PostPushDue, config.Push.InTurn(config.Push.PushPost))
	config.Work.HandleDeliveries(blog.NotificationPushDue, config.Push.InTurn(config.Push.PushNotifications))
	config.Work.HandleDeliveries(blog.PushFailed, config.Push.InTurn(config.Push.PushAgain))
	s.handleFederation()
	const week = 7 * 24 * time.Hour
	config.Work.Schedule(work.Job{Name: repairJob, Every: week, Run: s.repairGently})
	config.Work.Schedule(work.Job{Name: "files", Every: week, Run: whole(config.Media.FreeDeleted)})
	config.Work.Schedule(work.Job{Name: "uploads", Every: 10 * time.Minute, Run: whole(config.Uploads.Expire)})
	if config.IsEmbedded {
		config.Work.Schedule(work.Job{Name: roomJob, Every: time.Minute, Run: whole(s.makeRoom)})
	}
	config.Work.Schedule(work.Job{Name: checkJob, Every: 4 * week, Run: s.checkGently})
	return s
}

func onEdge(relation blog.Relation, do func(context.Context, blog.Edge) error) work.Handler {
	return func(ctx context.Context, e blog.Event) error { return do(ctx, relation.From(e.Login).Edge(e.Other)) }
}

func onUser(do func(context.Context, blog.Login) error) work.Handler {
	return func(ctx context.Context, e blog.Event) error { return do(ctx, e.Login) }
}

// whole makes a job of work that has no cursor.
func whole(do func(context.Context) error) func(context.Context, string, func(string)) error {
	return func(ctx context.Context, _ string, _ func(string)) error { return do(ctx) }
}

// upgradeWait lets a small site fill in what a new schema derives before it answers anyone.
const upgradeWait = 5 * time.Second

// Serve starts the background work of a server.
func (s *Service) Serve(ctx context.Context) error {
	if s.config.Federation != nil {
		if err := s.config.Federation.Begin(ctx); err != nil {
			return err
		}
	}
	if err := s.config.Work.Serve(ctx); err != nil {
		return err
	}
	for began, isFirst := time.Now(), true; time.Since(began) < upgradeWait; isFirst = false {
		site, err := s.config.Store.Site(ctx)
		if err != nil {
			return err
		}
		if site.Derived >= s.config.Version {
			return nil
		}
		if isFirst {
			if err := errors.Join(s.config.Work.Begin(ctx, repairJob), s.config.Work.Begin(ctx, checkJob)); err != nil {
				return err
			}
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}
