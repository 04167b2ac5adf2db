package main

import (
	"errors"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/federation"
)

type federationFlag struct {
	Federation string `group:"Access" type:"word" enum:"off,on,allow-list" default:"off" help:"on to follow, and be followed from, Mastodon and other servers; allow-list for only those that an admin allows."`
}

func (f federationFlag) mode(options app.Options) (federation.Mode, error) {
	mode := map[string]federation.Mode{"on": federation.On, "allow-list": federation.AllowList}[f.Federation]
	switch {
	case mode == federation.Off:
	case options.MembersOnly:
		return mode, errors.New("--federation would show posts to people who are not members; it cannot go with --visibility members")
	case options.PublicURL == nil || activitypub.HostOf(options.PublicURL.String()) == "":
		return mode, errors.New("--federation needs an https --public-url, or --domain; other servers keep that name for good")
	}
	return mode, nil
}
