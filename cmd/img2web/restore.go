package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/transfer/backup"
)

type restoreCommand struct {
	File   string `arg:"" help:"The backup to load."`
	Merge  bool   `help:"Add it to a store that holds another site's data. Logins that are taken there are left out."`
	DryRun bool   `help:"Check the file, say what it holds, and open no store."`
	siteFlags
}

func (c *restoreCommand) Run(ctx context.Context, streams console) error {
	// The file is checked before the store is opened, which could create it.
	archive, err := backup.Open(ctx, c.File)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	defer archive.Close()
	streams.printf("The backup of %s is whole: %s.\n", archive.TakenAt.Format(time.RFC3339), describeTally(archive.Holds))
	if c.DryRun {
		return nil
	}
	return c.operate(ctx, streams, func(site *instance) error {
		result, err := archive.Restore(ctx, site.forBackup(), c.Merge)
		if errors.Is(err, backup.ErrOtherSite) {
			return fmt.Errorf("nothing was restored to %s: %w; name an empty store, or add --merge", c.describeStore(), err)
		}
		streams.printf("Added to %s: %s.\n", c.describeStore(), describeTally(result.Added))
		if err != nil {
			return fmt.Errorf("the restore stopped, and carries on if run again: %w", err)
		}
		return reportTakenLogins(streams, result)
	})
}

func reportTakenLogins(streams console, result backup.Result) error {
	if len(result.Taken) > 0 {
		streams.printf("These logins belong to other accounts here, or have changed their passwords, and got nothing:\n")
	}
	for _, login := range result.Taken {
		streams.printf("  %q\n", login)
	}
	if result.LeftOut != (backup.Tally{}) {
		return fmt.Errorf("left out for those logins: %s", describeTally(result.LeftOut))
	}
	return nil
}
