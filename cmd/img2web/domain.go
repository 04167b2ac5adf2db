package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/front/server"
)

// listenFlags say where the server listens, to itself and to healthcheck.
type listenFlags struct {
	Listen  string `group:"Network" placeholder:"ADDRESS" help:"The address to serve on. By default 127.0.0.1:8080, or :443 with --domain."`
	Domain  string `group:"Network" placeholder:"NAME" help:"Serve HTTPS under this name, with a certificate that the server gets and renews. This accepts the authority's terms."`
	TLSCert string `group:"Network" name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain. SIGHUP reads it again."`
}

// settle fills in the default address, and reads the domain as people type it.
func (f *listenFlags) settle() error {
	if f.Domain == "" {
		f.Listen = cmp.Or(f.Listen, "127.0.0.1:8080")
		return nil
	}
	if f.TLSCert != "" {
		return errors.New("--domain gets its own certificate, so leave out --tls-cert")
	}
	typed := strings.ToLower(strings.TrimSpace(f.Domain))
	name, err := idna.Lookup.ToASCII(strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(typed, "https://"), "http://"), "/."))
	if err != nil || !strings.Contains(name, ".") || net.ParseIP(name) != nil {
		return fmt.Errorf("--domain: %q must be a name such as photos.example.com", f.Domain)
	}
	f.Domain, f.Listen = name, cmp.Or(f.Listen, ":443")
	return nil
}

type acmeFlags struct {
	ACMEDirectory string `group:"Network" name:"acme-directory" placeholder:"URL" default:"https://acme-v02.api.letsencrypt.org/directory" help:"The authority that gives --domain its certificate."`
	HTTPListen    string `group:"Network" name:"http-listen" placeholder:"ADDRESS" default:":80" help:"With --domain, where to redirect plain HTTP from."`
}

// serveDomain starts the plain port, and returns what the secure one needs.
func (c *serveCommand) serveDomain(ctx context.Context, servers *errgroup.Group, s *app.Site) (*tls.Config, error) {
	plain, err := listen(ctx, "--http-listen", c.HTTPListen)
	if err != nil {
		return nil, err
	}
	domain := server.NewDomain(c.Domain, strings.TrimSpace(c.ACMEDirectory), s.Store)
	redirect := domain.PlainHandler(s.Options.PublicURL)
	servers.Go(func() error { return server.Serve(ctx, plain, nil, redirect, s.Options.Log) })
	go domain.Obtain(ctx, s.Options.Log)
	return domain.TLSConfig(), nil
}
