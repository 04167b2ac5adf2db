package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/img2web/img2web/internal/media"
)

// mediaFlags say where new posts' bytes go. Old posts' stay where they are.
type mediaFlags struct {
	Media         string `group:"Storage" default:"db" placeholder:"URL" help:"Where new images go: db, file:///FOLDER, s3://BUCKET/PREFIX or gs://BUCKET/PREFIX."`
	MediaFallback string `group:"Storage" placeholder:"URL" help:"Where they go while that store fails or is slow."`
}

func (f *mediaFlags) mediaConfig(log *slog.Logger) (config media.Config, err error) {
	config.Log = log
	if config.Primary, err = media.ParseLocation(f.Media); err != nil {
		return config, fmt.Errorf("--media: %w", err)
	}
	if strings.TrimSpace(f.MediaFallback) == "" {
		return config, nil
	}
	fallback, err := media.ParseLocation(f.MediaFallback)
	if err != nil {
		return config, fmt.Errorf("--media-fallback: %w", err)
	}
	if fallback == config.Primary {
		return config, fmt.Errorf("--media and --media-fallback both name %s; a fallback must be another store", fallback)
	}
	config.Fallback = &fallback
	return config, nil
}

// watchMedia refuses to start a server that could take no upload, such as for a mistyped bucket.
func (i *instance) watchMedia(ctx context.Context) error {
	if err := i.media.Probe(ctx); err != nil {
		return fmt.Errorf("--media: cannot write to %w", err)
	}
	i.closers = append(i.closers, i.media.Watch(ctx))
	return nil
}
