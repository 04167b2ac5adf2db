package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/transfer/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. An older backup of that name is replaced once the new one is whole."`
	siteFlags
}

func (c *backupCommand) Run(ctx context.Context, streams console) error {
	// Opening the store would leave an empty site under the mistyped name.
	if c.hasNoSite() {
		return fmt.Errorf("no backup was made: there is no site in %s; give its --data or --cassandra", c.describeStore())
	}
	return c.operate(ctx, streams, func(site *instance) error {
		saved, err := backup.Save(ctx, site.forBackup(), c.File)
		if err != nil {
			return fmt.Errorf("no backup was made: %w", err)
		}
		streams.printf("Backed up %s to %s: %s.\n", c.describeStore(), c.File, describeTally(saved))
		return nil
	})
}

func (i *instance) forBackup() backup.Site {
	return backup.Site{Store: i.Store, Posts: i.Posts, Notices: i.Notices, Repair: i.Repair}
}

func describeTally(t backup.Tally) string {
	return fmt.Sprintf("users %d, subscriptions %d, posts %d (%s)", t.Users, t.Subscriptions, t.Posts, humanize.IBytes(uint64(t.Bytes)))
}
