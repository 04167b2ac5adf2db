package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/time/rate"

	"github.com/img2web/img2web/internal/transfer/load"
)

type loadCommand struct {
	Users   string `env:"-" type:"existingfile" placeholder:"FILE" help:"CSV with the column login, and perhaps id, display_name and private."`
	Follows string `env:"-" type:"existingfile" placeholder:"FILE" help:"CSV with the columns follower and followee, which are logins."`
	siteFlags
}

func (c *loadCommand) Run(ctx context.Context, streams console) error {
	if c.Users == "" && c.Follows == "" {
		return errors.New("give --users, --follows or both")
	}
	c.Webhook = nil // The backend knows its own users.
	return c.operate(ctx, streams, func(site *instance) error {
		config := load.Config{Store: site.Store, Accounts: site.Accounts, Relations: site.Relations}
		badUsers, err := loadFile(ctx, streams, config, c.Users, "users", load.Config.Users)
		if err != nil {
			return err
		}
		badFollows, err := loadFile(ctx, streams, config, c.Follows, "follows", load.Config.Follows)
		if err != nil {
			return err
		}
		if bad := badUsers + badFollows; bad > 0 {
			return fmt.Errorf("%s left out; the rest is loaded, and running this again adds nothing twice", english.Plural(bad, "row was", "rows were"))
		}
		return nil
	})
}

// loadFile returns how many of its rows were bad. With no path it does nothing.
func loadFile(ctx context.Context, streams console, config load.Config, path, kind string,
	add func(load.Config, context.Context, io.ReadSeeker) (load.Summary, error),
) (bad int, _ error) {
	if path == "" {
		return 0, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	began, sometimes := time.Now(), rate.Sometimes{Interval: 2 * time.Second}
	config.OnBadRow = func(line int, why string) { fmt.Fprintf(streams.err, "%s, line %d: %s\n", path, line, why) }
	config.OnProgress = func(soFar load.Summary) {
		sometimes.Do(func() { fmt.Fprintf(streams.err, "%s %s so far\n", humanize.Comma(int64(soFar.Loaded)), kind) })
	}
	summary, err := add(config, ctx, file)
	if ctx.Err() != nil {
		return 0, errors.New("interrupted; run the same command to go on")
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	streams.printf("Loaded %s %s in %s.", humanize.Comma(int64(summary.Loaded)), kind, time.Since(began).Round(100*time.Millisecond))
	if summary.Resumed > 0 {
		streams.printf(" An earlier run had done the first %s rows.", humanize.Comma(int64(summary.Resumed)))
	}
	streams.printf("\n")
	return summary.Bad, nil
}
