package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/demo"
)

// demoCommand has none of serve's storage flags, and a variable of its own for
// --listen, so that a real site's environment can neither redirect nor expose it.
type demoCommand struct {
	Listen string `default:"127.0.0.1:8080" env:"IMG2WEB_DEMO_LISTEN" help:"The address to serve on."`
}

func (c *demoCommand) Run(ctx context.Context, streams console) error {
	folder, err := os.MkdirTemp("", "img2web-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	var server serveCommand
	server.Listen, server.Auth = c.Listen, "password"
	server.Data, server.Media = folder, blog.InDatabase
	server.ClipLength = 3 * time.Minute
	server.LogLevel, server.LogFormat = slog.LevelWarn, "text"
	options, err := server.options(streams)
	if err != nil {
		return err
	}
	opened, err := server.open(ctx, asServer, options)
	if err != nil {
		return err
	}
	defer opened.close()

	streams.printf("Drawing pictures…\n")
	password := strings.ToLower(rand.Text()[:10])
	if err := demo.Populate(ctx, opened.Site, password); err != nil {
		return err
	}
	return server.serve(ctx, opened.Site, nil, func(address string) {
		streams.printf("The demo is at %s. Sign in as its admin:\n  login     %s\n  password  %s\n", address, demo.Guest, password)
		streams.printf("Its accounts are made up. Ctrl-C stops it, and deletes everything.\n")
	})
}
