package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/platform/issuer"
	"github.com/img2web/img2web/internal/platform/webhook"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
)

// webhookFlags are among a site's, since a command's changes are news too.
type webhookFlags struct {
	Webhook       []string `group:"Webhooks" placeholder:"URL" help:"Post each change here. Repeat it for more."`
	WebhookSecret string   `group:"Webhooks" secret:"" placeholder:"whsec_…" help:"Signs them. Or name a file in IMG2WEB_WEBHOOK_SECRET_FILE."`
}

func (f webhookFlags) endpoints() (endpoints []outbox.Endpoint, _ error) {
	for address := range strings.FieldsSeq(strings.Join(f.Webhook, " ")) {
		endpoint, err := webhook.New(address, f.WebhookSecret)
		if err != nil {
			return nil, fmt.Errorf("--webhook and --webhook-secret: %w", err)
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints, nil
}

// entryFlags say who gets in, and what becomes of their posts.
type entryFlags struct {
	authFlag
	GatewayIDHeader string `group:"Access" name:"gateway-id-header" placeholder:"NAME" help:"With --auth gateway, the header that has the gateway's own id for the caller."`
	JWTIssuer       string `group:"Access" name:"jwt-issuer" placeholder:"URL" help:"With --auth jwt, the tokens' iss, which has an OpenID discovery document."`
	JWTAudience     string `group:"Access" name:"jwt-audience" placeholder:"NAME" help:"With --auth jwt, what the tokens' aud must include."`
	Signup          string `group:"Access" type:"word" enum:"open,approval,closed" default:"open" help:"open, approval or closed."`
	Review          string `group:"Access" type:"word" enum:"off,new,all" default:"off" help:"Hold posts for a moderator: off, new for accounts that have had none released, or all."`
}

func (f entryFlags) apply(options *app.Options) error {
	options.Gateway = !f.hasPasswords()
	options.Signup = map[string]account.Signup{"approval": account.SignupByApproval, "closed": account.SignupClosed}[f.Signup]
	options.Review = map[string]post.Review{"new": post.ReviewNew, "all": post.ReviewAll}[f.Review]
	if options.GatewayIDHeader = strings.TrimSpace(f.GatewayIDHeader); options.GatewayIDHeader != "" && f.Auth != "gateway" {
		return errors.New("--gateway-id-header needs --auth gateway")
	}
	address, audience := strings.TrimSpace(f.JWTIssuer), strings.TrimSpace(f.JWTAudience)
	switch {
	case f.Auth != "jwt" && address+audience != "":
		return errors.New("--jwt-issuer and --jwt-audience need --auth jwt")
	case f.Auth != "jwt":
		return nil
	case address == "" || audience == "":
		return errors.New("--auth jwt needs --jwt-issuer and --jwt-audience")
	case !isWebAddress(address):
		return fmt.Errorf("--jwt-issuer: %q must be an address such as https://auth.example.com, just as the tokens have it", address)
	}
	options.Issuer = issuer.New(address, audience, time.Now)
	return nil
}

// isWebAddress reports whether a text is an HTTP address that a path can follow.
func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	return address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") && address.User == nil && !strings.ContainsAny(text, "?#;, '\"")
}
