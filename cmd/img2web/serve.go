package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/words"
)

const (
	maxSiteName = 64
	// taskWait is long enough for most follow-up work, and leaves the deletion of a large account its answer within a second.
	taskWait = 600 * time.Millisecond
)

// authFlag is shared with user add, which asks for a password only if the site has them.
type authFlag struct {
	Auth string `group:"Access" type:"word" enum:"password,jwt,gateway" default:"password" help:"password, jwt for your app's own tokens, or gateway to trust the caller's name from a proxy."`
}

func (f authFlag) hasPasswords() bool { return f.Auth == "password" }

type serveCommand struct {
	SiteName string `placeholder:"TEXT" default:"img2web" help:"The name in the pages' titles and masthead, in Atom, and on a phone's home screen."`
	Language string `type:"word" default:"en" help:"en, es, de or ru: the pages' language for those whose browser asks for none of these."`
	Home     string `type:"word" enum:"subscriptions,everyone" default:"subscriptions" help:"subscriptions, or everyone to add all public posts to the home of the pages and apps."`

	listenFlags
	acmeFlags
	TLSKey        string   `group:"Network" name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`
	PublicURL     string   `group:"Network" placeholder:"URL" help:"The site's address as people reach it. By default, taken from each request."`
	ImageURL      string   `group:"Network" name:"image-url" placeholder:"URL" help:"The start of public pictures' addresses, for a CDN."`
	TrustedProxy  []string `group:"Network" placeholder:"CIDR" help:"Believe X-Forwarded-For and -Proto from these addresses."`
	AllowOutgoing []string `group:"Network" placeholder:"CIDR" help:"Let pushes and federation reach these private addresses."`
	MetricsListen string   `group:"Network" placeholder:"ADDRESS" help:"Serve /metrics and /debug/pprof/ here."`

	entryFlags
	Visibility  string `group:"Access" type:"word" enum:"public,members" default:"public" help:"public, or members to show strangers nothing."`
	MastodonAPI string `group:"Access" name:"mastodon-api" type:"word" enum:"auto,on,off" default:"auto" help:"on or off: whether apps for Mastodon can use the site. auto means on with --auth password."`
	federationFlag
	RateLimit  []string `group:"Access" sep:"none" placeholder:"RULE" help:"off, or CLASS=N/WINDOW[,gap=D] for read, post, subscribe, react, report, signup or login."`
	AllowIP    []string `group:"Access" name:"allow-ip" placeholder:"CIDR" help:"Serve only these addresses."`
	CORSOrigin []string `group:"Access" name:"cors-origin" placeholder:"ORIGIN" help:"Let pages on these origins, or *, call the API."`

	siteFlags
	Migrate bool `group:"Storage" help:"Run migrate first. Give this to one instance only."`
	replicationFlag
	ImportLimit    byteSize  `group:"Storage" default:"4GiB" help:"The most that a member may send to be imported at once."`
	TrashDays      *uint16   `group:"Storage" placeholder:"N" help:"How long a deleted post can be brought back. By default 30, or 0 with --auth gateway or jwt."`
	FeedCache      string    `group:"Storage" type:"word" enum:"auto,on,off" default:"auto" help:"on or off. auto means on."`
	FeedCacheSize  byteSize  `group:"Storage" default:"64MiB" help:"Memory for cached posts, subscriptions, users and tokens."`
	ImageCacheSize sizeLimit `group:"Storage" default:"32MiB" help:"Memory for cached pictures. 0 caches none."`
}

func (c *serveCommand) Run(ctx context.Context, streams console) error {
	options, err := c.options(streams)
	if err != nil {
		return err
	}
	if c.Migrate {
		if err := c.migrate(ctx, streams, c.ReplicationFactor); err != nil {
			return err
		}
	}
	certificate, err := c.loadCertificate()
	if err != nil {
		return err
	}
	defer reloadOnHangup(certificate, options.Log)()
	var stopTraces func()
	if options.Traces, stopTraces, err = startTraces(ctx, options.Log); err != nil {
		return err
	}
	defer stopTraces()
	opened, err := c.open(ctx, asServer, options)
	if err != nil {
		return err
	}
	defer opened.close()
	someone, err := opened.Store.Users(ctx, "", 1)
	if err != nil {
		return err
	}
	var setupCode string
	if len(someone) == 0 && c.hasPasswords() {
		if setupCode, err = opened.Accounts.OfferSetup(ctx); err != nil {
			return err
		}
	}
	return c.serve(ctx, opened.Site, certificate.TLSConfig(), func(address string) {
		if options.PublicURL != nil {
			address = options.PublicURL.String()
		}
		c.greet(streams, address)
		if len(someone) == 0 {
			greetFirstAdmin(streams, address, setupCode)
		}
	})
}

// serve runs until ctx ends. It calls listening with the site's URL once it is up.
func (c *serveCommand) serve(ctx context.Context, s *app.Site, secure *tls.Config, listening func(address string)) error {
	servers, ctx := errgroup.WithContext(ctx)
	handler, err := s.Fronts(ctx.Done()).Handler()
	if err != nil {
		return err
	}
	public, err := listen(ctx, "--listen", c.Listen)
	if err != nil {
		return err
	}
	defer public.Close()
	if err := s.Upkeep.Serve(ctx); err != nil {
		return err
	}
	if c.Domain != "" {
		if secure, err = c.serveDomain(ctx, servers, s); err != nil {
			return err
		}
	}
	if c.MetricsListen != "" {
		private, err := listen(ctx, "--metrics-listen", c.MetricsListen)
		if err != nil {
			return err
		}
		servers.Go(func() error { return server.Serve(ctx, private, nil, s.Options.Metrics.Handler(), s.Options.Log) })
	}
	servers.Go(func() error { return server.Serve(ctx, public, secure, handler, s.Options.Log) })
	go s.Imports.Tidy(ctx)
	go limitGarbage(ctx)
	context.AfterFunc(ctx, s.Imports.Close) // The last requests need the processors.
	listening(c.localURL(public.Addr().String()))
	defer s.Options.Log.Info("stopped")
	return servers.Wait()
}

func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", withHost(address))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// withHost reads a bare port as one on this machine only.
func withHost(address string) string {
	if address = strings.TrimSpace(address); !strings.Contains(address, ":") {
		return "127.0.0.1:" + address
	}
	return address
}

// localURL is how this machine reaches a server that listens on address.
func (f *listenFlags) localURL(address string) string {
	address = withHost(address)
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = "127.0.0.1:" + port
	}
	if f.TLSCert != "" || f.Domain != "" {
		return "https://" + address
	}
	return "http://" + address
}

func (c *serveCommand) options(streams console) (options app.Options, err error) {
	options = app.Options{
		SiteName:    blog.CleanName(c.SiteName),
		Version:     versionName(),
		MembersOnly: c.Visibility == "members",
		SharedHome:  c.Home == "everyone",
		Language:    words.Find(c.Language),
		ImageURL:    strings.TrimRight(strings.TrimSpace(c.ImageURL), "/"),
		NoApps:      c.MastodonAPI == "off" || c.MastodonAPI != "on" && !c.hasPasswords(),
		ImportLimit: int64(c.ImportLimit),
		TrashTime:   c.trashTime(),
		TaskWait:    taskWait,
		Log:         c.logger(streams),
	}
	if length := utf8.RuneCountInString(c.SiteName); length > maxSiteName {
		return options, fmt.Errorf("--site-name is %d characters long; the limit is %d", length, maxSiteName)
	}
	if _, err := words.ParseCode(c.Language); err != nil {
		return options, fmt.Errorf("--language: %w", err)
	}
	if err := c.settle(); err != nil {
		return options, err
	}
	if c.Domain != "" {
		c.PublicURL = cmp.Or(c.PublicURL, "https://"+c.Domain)
	}
	if !c.usesCassandra() {
		options.OwnFolder = c.Data
	}
	if err := c.apply(&options); err != nil {
		return options, err
	}
	if options.ImageURL != "" && !isWebAddress(options.ImageURL) {
		return options, fmt.Errorf("--image-url: %q must be an address such as https://cdn.example.com", c.ImageURL)
	}
	options.ImageCacheBytes = int64(c.ImageCacheSize)
	if c.FeedCache != "off" {
		options.CacheBytes = int64(c.FeedCacheSize)
	}
	if options.Limits, err = ratelimit.ParseRules(c.RateLimit); err != nil {
		return options, err
	}
	if options.TrustedProxies, err = parseNetworks("--trusted-proxy", c.TrustedProxy); err != nil {
		return options, err
	}
	if options.AllowedIPs, err = parseNetworks("--allow-ip", c.AllowIP); err != nil {
		return options, err
	}
	if options.AllowedOutgoing, err = parseNetworks("--allow-outgoing", c.AllowOutgoing); err != nil {
		return options, err
	}
	for _, origin := range items(c.CORSOrigin) {
		if origin != "*" {
			parsed, err := parseOrigin("--cors-origin", origin)
			if err != nil {
				return options, err
			}
			origin = parsed.String()
		}
		options.CORSOrigins = append(options.CORSOrigins, origin)
	}
	if c.PublicURL != "" {
		if options.PublicURL, err = parseOrigin("--public-url", c.PublicURL); err != nil {
			return options, err
		}
	}
	options.Federation, err = c.mode(options)
	return options, err
}

// trashTime is none by default where people sign in to an app, which has its own rules for what is deleted.
func (c *serveCommand) trashTime() time.Duration {
	const day, defaultDays = 24 * time.Hour, 30
	switch {
	case c.TrashDays != nil:
		return time.Duration(*c.TrashDays) * day
	case !c.hasPasswords():
		return 0
	}
	return defaultDays * day
}
