package app

import (
	"cmp"
	"fmt"

	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/service/post"
)

func (o Options) origin() string { return "https://" + o.PublicURL.Host }

// connectServers makes the part of federation that other services need. It returns nothing for a site that does not federate.
func (s *Site) connectServers() (host string, pictures post.Remote) {
	options := s.Options
	if options.Federation == federation.Off {
		return "", nil
	}
	s.Domains = federation.NewDomains(federation.DomainsConfig{Store: s.Store, Mode: options.Federation, Audit: s.Audit, Work: s.Work, Now: options.Now})
	s.servers = activitypub.NewClient(activitypub.Config{
		UserAgent: fmt.Sprintf("img2web/%s (+%s)", cmp.Or(options.Version, "unknown"), options.origin()),
		Private:   options.AllowedOutgoing, Authorities: options.Authorities, Admit: s.Domains.Admit,
	})
	return activitypub.HostOf(options.origin()), federation.NewPictures(s.servers, s.Store, s.caches(), options.Now, options.Log)
}

func (s *Site) connectFederation() {
	options := s.Options
	if options.Federation == federation.Off {
		return
	}
	s.Federation = federation.New(federation.Config{
		Store: s.Store, Origin: options.origin(), SiteName: options.SiteName, Client: s.servers, Domains: s.Domains,
		Accounts: s.Accounts, Feed: s.Feed, Mentions: s.Mentions, Moderation: s.Moderation, Numbering: s.Numbering, Outbox: s.Outbox,
		Posts: s.Posts, Reactions: s.Reactions, Relations: s.Relations, Views: s.Views, Limiter: s.Limiter, Work: s.Work, Now: options.Now, Log: options.Log,
	})
}
