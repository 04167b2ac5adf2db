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
	Originals     string `group:"Storage" placeholder:"URL|off" help:"Where each upload is kept untouched, for its author alone. By default, where --media says. off keeps none."`
}

func (f *mediaFlags) mediaConfig(log *slog.Logger) (config media.Config, err error) {
	config.Log = log
	if config.Primary, err = media.ParseLocation(f.Media); err != nil {
		return config, fmt.Errorf("--media: %w", err)
	}
	if config.Originals, err = f.originalsLocation(); err != nil {
		return config, fmt.Errorf("--originals: %w", err)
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

func (f *mediaFlags) dropsOriginals() bool {
	return strings.EqualFold(strings.TrimSpace(f.Originals), "off")
}

func (f *mediaFlags) originalsLocation() (*media.Location, error) {
	if strings.TrimSpace(f.Originals) == "" || f.dropsOriginals() {
		return nil, nil
	}
	location, err := media.ParseLocation(f.Originals)
	if err != nil {
		return nil, fmt.Errorf("%w; or say off", err)
	}
	return &location, nil
}

// watchMedia refuses to start a server that could not keep and serve an upload, such as for a mistyped bucket.
func (i *instance) watchMedia(ctx context.Context, stores *media.Stores) error {
	if err := stores.Probe(ctx); err != nil {
		return err
	}
	i.closers = append(i.closers, stores.Watch(ctx))
	return nil
}
