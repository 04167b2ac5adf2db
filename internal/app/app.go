// Package app connects the services to the backends that its caller chose,
// and the fronts to the services. Commands, tests and the benchmark share it.
package app

import (
	"cmp"
	"crypto/x509"
	"log/slog"
	"net/url"
	"time"

	"github.com/img2web/img2web/internal/service/federation"

	"go.opentelemetry.io/otel/trace"

	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/words"
)

// Backends are where a site keeps things.
type Backends struct {
	Store   store.Store
	Media   *media.Stores
	Notices changes.Bus
	Limiter ratelimit.Limiter
	Keys    idempotency.Keys
}

// Options are a site's settings. The zero value is an open, public site with no cache and no limits.
type Options struct {
	// SiteName is "img2web" unless set. Version is the program's.
	SiteName, Version    string
	Gateway, MembersOnly bool
	Signup               account.Signup
	Review               post.Review
	// SharedHome adds Everyone's posts to each member's home.
	SharedHome bool
	// Language is for those whose own the site does not speak, and English unless set.
	Language *words.Language
	// Federation needs an https PublicURL.
	Federation federation.Mode
	// LeavesFederation is for a command on a site that federates. It stores what other servers must be told, for a server to send.
	LeavesFederation bool
	// Authorities vouch for other servers, and are the system's unless set.
	Authorities *x509.CertPool
	// AllowedOutgoing are the private addresses that pushes and federation may reach.
	AllowedOutgoing route.Networks
	// PushBurst is how long the things that share a push may lie apart, and 10 s unless set.
	PushBurst time.Duration
	// NoApps turns the Mastodon API off, and with it the tokens that apps hold.
	NoApps bool
	// GatewayIDHeader names the header with a gateway's own id for the caller, if it has such ids.
	GatewayIDHeader string
	// Issuer, with Gateway, checks the tokens that give those ids in place of a header.
	Issuer   route.Issuer
	Webhooks []outbox.Endpoint
	// ImageURL starts the addresses of public pictures, and has no slash at its end.
	ImageURL string
	// Traces is nil unless requests are traced.
	Traces     trace.TracerProvider
	CacheBytes int64
	// ImageCacheBytes bounds the cached bytes of pictures, apart from CacheBytes.
	ImageCacheBytes int64
	// Quota is how many bytes each user may store; 0 is any.
	Quota int64
	// DropsOriginals keeps only what is shown of an upload.
	DropsOriginals bool
	Clips          clip.Config
	// TrashTime is how long a deleted post can be brought back.
	TrashTime time.Duration
	// ImportLimit is the most that a member may send to be imported, and 4 GiB unless set.
	ImportLimit int64
	// OwnFolder is set when this is the site's only server, and names a folder
	// that no other uses. Otherwise archives wait in the system's temporary folder.
	OwnFolder string
	// TaskWait is how long a caller waits for the follow-up of a change, which then goes on without them; 0 is until it ends.
	TaskWait time.Duration
	// ImageMemory is 2 GiB unless set.
	ImageMemory    int64
	Limits         ratelimit.Rules
	TrustedProxies route.Networks
	AllowedIPs     route.Networks
	CORSOrigins    []string
	PublicURL      *url.URL
	Metrics        *server.Metrics
	Log            *slog.Logger
	Now            func() time.Time
}

// UploadMemory is the part of ImageMemory for files that wait to be decoded.
func (o Options) UploadMemory() int64 { return o.ImageMemory / 4 }

func (o Options) withDefaults() Options {
	o.SiteName = cmp.Or(o.SiteName, "img2web")
	o.Language, o.PushBurst = cmp.Or(o.Language, words.English), cmp.Or(o.PushBurst, 10*time.Second)
	o.ImageMemory = cmp.Or(o.ImageMemory, 2<<30)
	o.ImportLimit = cmp.Or(o.ImportLimit, 4<<30)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Metrics == nil {
		o.Metrics = server.NewMetrics()
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return o
}

// Each part's share of the cache, in 256ths. Two fronts take a frontShare each, and the feed has the rest.
const (
	accountShare, visibilityShare, postShare, frontShare = 32, 16, 30, 15
	everyoneShare, aboutShare, tallyShare                = 1, 1, 7
	reactionShare, viewShare, oauthShare                 = 6, 2, 2
	pushShare                                            = 1
	feedShare                                            = 128
)

func (o Options) cacheShare(share int64) int64 { return o.CacheBytes * share / 256 }
