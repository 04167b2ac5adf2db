package main

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// linkFlags are for a command that prints a link to the site.
type linkFlags struct {
	PublicURL string `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The site's address as people reach it."`
}

// printLink prints nothing but the link that build makes, so that a script can take it.
func (f linkFlags) printLink(ctx context.Context, streams console, on *siteFlags, build func(site *instance, origin string) (string, error)) error {
	origin, err := parseOrigin("--public-url", f.PublicURL)
	if err != nil {
		return err
	}
	return on.operate(ctx, streams, func(site *instance) error {
		link, err := build(site, origin.String())
		if err == nil {
			streams.printf("%s\n", link)
		}
		return err
	})
}

type userInviteCommand struct {
	Uses int `env:"-" default:"1" help:"How many people the link admits."`
	Days int `env:"-" default:"7" help:"How long it lasts."`
	linkFlags
	siteFlags
}

func (c *userInviteCommand) Run(ctx context.Context, streams console) error {
	return c.printLink(ctx, streams, &c.siteFlags, func(site *instance, origin string) (string, error) {
		_, code, err := site.Accounts.Invite(ctx, blog.Operator, c.Uses, c.Days)
		return route.InviteURL(origin, code), err
	})
}

type userResetCommand struct {
	oneUser
	linkFlags
}

func (c *userResetCommand) Run(ctx context.Context, streams console) error {
	return c.printLink(ctx, streams, &c.siteFlags, func(site *instance, origin string) (string, error) {
		code, err := site.Accounts.OfferReset(ctx, blog.Operator, blog.Login(c.Login))
		return route.ResetURL(origin, code), err
	})
}
