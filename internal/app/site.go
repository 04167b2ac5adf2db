package app

import (
	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/mastodon"
	"github.com/img2web/img2web/internal/front/web"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/webhook"
	"github.com/img2web/img2web/internal/platform/webpush"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/about"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/service/marker"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/push"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/upkeep"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// Site is the services of one instance.
type Site struct {
	Backends
	front.Services
	Options    Options
	Photos     *photo.Processor
	Tallies    *tally.Service
	Visibility *visibility.Rule
	Work       *work.Queue
	Upkeep     *upkeep.Service

	pushes *push.Trigger
	// servers is nil unless the site federates.
	servers *activitypub.Client
}

// New connects the services. The Site must be closed before its backends are.
func New(backends Backends, options Options) *Site {
	s := &Site{Backends: backends, Options: options.withDefaults()}
	s.Work = work.New(work.Config{
		Store: s.Store, Wait: s.Options.TaskWait, Alone: s.Options.OwnFolder != "", OnDone: s.Options.Metrics.CountWork, Log: s.Options.Log,
	})
	s.pushes = push.NewTrigger(push.TriggerConfig{
		Store: s.Store, Work: s.Work, Everyone: s.Options.MembersOnly, Burst: s.Options.PushBurst,
		Notices: s.Notices, Caches: s.caches(), CacheBytes: s.Options.cacheShare(pushShare),
	})
	s.connectTeam()
	s.connectPosting()
	s.connectReading()
	s.connectApps()
	s.connectTransfer()
	s.connectFederation()
	s.Upkeep = upkeep.New(upkeep.Config{
		Store: s.Store, Version: store.Version, IsEmbedded: s.Store.OwnStore().Folder != "", Media: s.Media, Notices: s.Notices, Work: s.Work, Log: s.Options.Log,
		Federation: s.Federation, LeavesFederation: s.Options.LeavesFederation,
		Accounts: s.Accounts, Discovery: s.Discovery, Notifications: s.Notifications, Numbering: s.Numbering, Outbox: s.Outbox, Posts: s.Posts,
		Push: s.Push, Reactions: s.Reactions, Relations: s.Relations, Stats: s.Stats, Tallies: s.Tallies, Uploads: s.Uploads, Visibility: s.Visibility,
	})
	return s
}

func (s *Site) caches() cache.Registry {
	return cache.Registry{Notices: s.Notices, Watch: s.Options.Metrics.WatchCache}
}

func (s *Site) connectTeam() {
	options := s.Options
	s.Audit = audit.New(s.Store, options.Now)
	s.About = about.New(about.Config{Store: s.Store, Audit: s.Audit, Notices: s.Notices, Caches: s.caches(), CacheBytes: options.cacheShare(aboutShare)})
	s.Outbox = outbox.New(outbox.Config{
		Store: s.Store, Work: s.Work, Endpoints: options.Webhooks, AtOnce: webhook.AtOnce,
		Federates: options.Federation != federation.Off || options.LeavesFederation, Now: options.Now, Log: options.Log,
	})
}

func (s *Site) connectPosting() {
	options := s.Options
	s.Photos = photo.NewProcessor(photo.Config{Memory: options.ImageMemory - options.UploadMemory(), Queue: 512})
	s.Clips = clip.NewConverter(options.Clips)
	s.Stats = stats.New(s.Store, s.Audit, options.Now)
	s.Visibility = visibility.New(visibility.Config{
		Store: s.Store, MembersOnly: options.MembersOnly, Caches: s.caches(), CacheBytes: options.cacheShare(visibilityShare),
	})
	s.Tallies = tally.New(tally.Config{
		Store: s.Store, Visibility: s.Visibility, Notices: s.Notices, Caches: s.caches(), CacheBytes: options.cacheShare(tallyShare), Log: options.Log,
	})
	host, remote := s.connectServers()
	s.Accounts = account.New(account.Config{
		Store: s.Store, Notices: s.Notices, Keys: s.Keys, MakeAvatar: s.Photos.Avatar,
		Work: s.Work, Visibility: s.Visibility, Audit: s.Audit, Outbox: s.Outbox, Signup: options.Signup, Host: host,
		Caches: s.caches(), CacheBytes: options.cacheShare(accountShare), Now: options.Now, Log: options.Log,
	})
	s.Mentions = mention.New(s.Accounts, options.PublicURL)
	s.Posts = post.New(post.Config{
		Store: s.Store, Media: s.Media, Accounts: s.Accounts, Photos: s.Photos, Clips: s.Clips, Visibility: s.Visibility, Stats: s.Stats,
		Work: s.Work, Notices: s.Notices, Keys: s.Keys, Audit: s.Audit, Outbox: s.Outbox, OnPosted: s.pushes.Posted,
		Remote: remote, Review: options.Review, Quota: options.Quota,
		DropsOriginals: options.DropsOriginals, TrashTime: options.TrashTime, SourceBytes: options.UploadMemory() / 2, Log: options.Log,
		Caches: s.caches(), CacheBytes: options.cacheShare(postShare), ImageCacheBytes: options.ImageCacheBytes, Now: options.Now,
	})
	s.Relations = relation.New(relation.Config{
		Store: s.Store, Accounts: s.Accounts, Visibility: s.Visibility, Tallies: s.Tallies, Work: s.Work, Outbox: s.Outbox, Notices: s.Notices,
	})
}

func (s *Site) connectReading() {
	options := s.Options
	s.Feed = feed.New(feed.Config{
		Store: s.Store, Accounts: s.Accounts, Notices: s.Notices, Visibility: s.Visibility,
		Caches: s.caches(), CacheBytes: options.cacheShare(feedShare),
		Now: options.Now, OnPage: options.Metrics.CountPage,
	})
	_, isShared := s.Notices.(*changes.Roll)
	s.Discovery = discovery.New(discovery.Config{
		Store: s.Store, IsShared: isShared, Accounts: s.Accounts, Posts: s.Posts, Visibility: s.Visibility,
		Notices: s.Notices, Caches: s.caches(), CacheBytes: options.cacheShare(everyoneShare), Log: options.Log,
	})
	s.Notifications = notification.New(notification.Config{
		Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Mentions: s.Mentions, Visibility: s.Visibility, Notices: s.Notices,
		OnAdded: s.pushes.Notified, Now: options.Now,
	})
	s.Home = home.New(home.Config{Feed: s.Feed, Discovery: s.Discovery, Posts: s.Posts, IsShared: options.SharedHome, Notices: s.Notices, Now: options.Now})
	s.Albums = album.New(album.Config{Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Visibility: s.Visibility, Audit: s.Audit, Now: options.Now})
	s.Reactions = reaction.New(reaction.Config{
		Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Tallies: s.Tallies, Notifications: s.Notifications, Mentions: s.Mentions,
		Visibility: s.Visibility, Work: s.Work, Audit: s.Audit, Outbox: s.Outbox, Notices: s.Notices, Keys: s.Keys,
		Caches: s.caches(), CacheBytes: options.cacheShare(reactionShare), Now: options.Now,
	})
	s.Views = view.New(view.Config{
		Accounts: s.Accounts, Posts: s.Posts, Relations: s.Relations, Reactions: s.Reactions, Tallies: s.Tallies, Visibility: s.Visibility,
		ImageURL: options.ImageURL, Caches: s.caches(), CacheBytes: options.cacheShare(viewShare),
	})
	s.Moderation = moderation.New(moderation.Config{
		Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Reactions: s.Reactions, Audit: s.Audit, Outbox: s.Outbox, Now: options.Now,
	})
}

func (s *Site) connectApps() {
	options := s.Options
	s.OAuth = oauth.New(oauth.Config{
		Store: s.Store, Accounts: s.Accounts, Notices: s.Notices, Caches: s.caches(), CacheBytes: options.cacheShare(oauthShare), Now: options.Now,
	})
	s.Push = push.New(push.Config{
		Store: s.Store, Trigger: s.pushes, Sender: webpush.NewSender(options.AllowedOutgoing), Work: s.Work,
		Accounts: s.Accounts, OAuth: s.OAuth, Notifications: s.Notifications, Visibility: s.Visibility,
		ForPages: web.PushOf, ForApps: mastodon.PushOf, Language: options.Language, Now: options.Now, Log: options.Log,
	})
	s.Markers = marker.New(s.Store, options.Now)
	s.Numbering = numbering.New(s.Store, s.caches())
	s.Uploads = upload.New(upload.Config{Store: s.Store, Posts: s.Posts, Clips: s.Clips, Work: s.Work, Memory: options.UploadMemory(), Now: options.Now, Log: options.Log})
}

func (s *Site) connectTransfer() {
	options := s.Options
	s.Exports = export.New(export.Config{
		Store: s.Store, Posts: s.Posts, Relations: s.Relations, Reactions: s.Reactions, Notifications: s.Notifications, Albums: s.Albums,
		Visibility: s.Visibility, SiteName: options.SiteName,
	})
	s.Imports = jobs.New(jobs.Config{
		Store: s.Store, Importer: s.Importer(), Posts: s.Posts, Work: s.Work, Limit: options.ImportLimit,
		Folder: options.OwnFolder, Alone: options.OwnFolder != "", Now: options.Now, Log: options.Log,
	})
}

// Importer returns the services that an import needs. The caller sets the rest.
func (s *Site) Importer() importer.Config {
	return importer.Config{Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Relations: s.Relations, Albums: s.Albums, Clips: s.Clips, Now: s.Options.Now}
}

// Close finishes the services' background work.
func (s *Site) Close() {
	s.Imports.Close()
	s.Work.Stop()
	if s.servers != nil {
		s.servers.Close()
	}
	s.Discovery.Flush()
	err := s.Tallies.Close()
	if err != nil {
		s.Options.Log.Warn("some numbers are left for the next repair", "error", err)
	}
	s.Work.Close(err == nil)
	if err := s.Stats.Close(); err != nil {
		s.Options.Log.Warn("the last seconds of activity were not counted", "error", err)
	}
}
