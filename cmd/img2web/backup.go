package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write, or - for standard output. An older backup of that name is replaced once the new one is whole."`
	siteFlags
}

func (c *backupCommand) Run(ctx context.Context, streams console) error {
	// Opening the store would leave an empty site under the mistyped name.
	if c.hasNoSite() {
		return fmt.Errorf("no backup was made: there is no site in %s; give its --data or --cassandra", c.describeStore())
	}
	return c.operate(ctx, streams, func(site *instance) error {
		write := c.save
		if c.File == "-" {
			write = c.pipe
		}
		saved, err := write(ctx, streams, site)
		if err != nil {
			return err
		}
		if saved.Damages != nil {
			return c.reportDamages(streams, saved.Damages)
		}
		if err := site.Store.SetBackedUp(ctx, saved.TakenAt); err != nil {
			fmt.Fprintf(streams.err, "The backup is whole, but the admin's page will not show it: %v\n", err)
		}
		return nil
	})
}

func (c *backupCommand) save(ctx context.Context, streams console, site *instance) (backup.Saved, error) {
	saved, err := backup.Save(ctx, site.forBackup(), c.File)
	if err != nil {
		return saved, fmt.Errorf("no backup was made: %w", err)
	}
	streams.printf("Backed up %s to %s: %s.\n", c.describeStore(), c.File, describeTally(saved.Tally))
	return saved, nil
}

func (c *backupCommand) reportDamages(streams console, damages []blog.Damage) error {
	for _, damage := range damages {
		fmt.Fprintln(streams.err, damage)
	}
	if _, err := os.Stat(c.File + backup.OlderSuffix); err == nil {
		fmt.Fprintf(streams.err, "An earlier backup, which may have these files, is kept as %s.\n", c.File+backup.OlderSuffix)
	}
	return fmt.Errorf("files that the backup lacks: %d; it has all the rest", len(damages))
}

// pipe keeps standard output for the backup alone.
func (c *backupCommand) pipe(ctx context.Context, streams console, site *instance) (backup.Saved, error) {
	if isTerminal(streams.out) {
		return backup.Saved{}, errors.New("no backup was made: - writes it to a pipe, and this is a terminal")
	}
	saved, err := backup.Write(ctx, site.forBackup(), streams.out)
	if err != nil {
		return saved, fmt.Errorf("the backup is incomplete, and restore will refuse it: %w", err)
	}
	fmt.Fprintf(streams.err, "Backed up %s: %s.\n", c.describeStore(), describeTally(saved.Tally))
	return saved, nil
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (i *instance) forBackup() backup.Site {
	return backup.Site{Store: i.Store, Posts: i.Posts, Notices: i.Notices, Repair: i.Upkeep.Repair}
}

func describeTally(t backup.Tally) string {
	return fmt.Sprintf("users %d, subscriptions %d, posts %d (%s)", t.Users, t.Subscriptions, t.Posts, humanize.IBytes(uint64(t.Bytes)))
}
