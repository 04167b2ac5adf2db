package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/img2web/img2web/internal/transfer/backup"
)

type restoreCommand struct {
	File    string `arg:"" help:"The backup to load, or - for standard input."`
	Merge   bool   `help:"Add it to a store that holds another site's data. Logins that are taken there are left out."`
	Salvage bool   `help:"Load all that is sound in a damaged backup, and name the rest."`
	DryRun  bool   `help:"Check the file, say what it holds, and open no store."`
	siteFlags
}

func (c *restoreCommand) Run(ctx context.Context, streams console) (err error) {
	if c.File == "-" {
		if c.File, err = keepInput(streams.in); err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		defer os.Remove(c.File)
	}
	// The file is checked before the store is opened, which could create it.
	archive, err := c.openArchive(ctx)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	defer archive.Close()
	lacking := describeArchive(streams, archive)
	if c.DryRun {
		return lacking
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
		return errors.Join(reportTakenLogins(streams, result), lacking)
	})
}

func (c *restoreCommand) openArchive(ctx context.Context) (*backup.Archive, error) {
	if c.Salvage {
		return backup.Salvage(ctx, c.File)
	}
	archive, err := backup.Open(ctx, c.File)
	if errors.Is(err, backup.ErrDamaged) {
		return nil, fmt.Errorf("%w; --salvage loads what is sound in it", err)
	}
	return archive, err
}

// describeArchive names all that a backup lacks, and returns an error unless it is whole.
func describeArchive(streams console, archive *backup.Archive) (lacking error) {
	state := "is whole"
	if archive.Damages != nil {
		state, lacking = "lacks some files", errors.New("the backup lacks the files named above; a picture is made again from its other files if it has any, and is otherwise left out")
	}
	if archive.IsDamaged {
		state, lacking = "is damaged", cmp.Or(lacking, errors.New("the backup is damaged, but no post that is in it has lost a file"))
	}
	streams.printf("The backup of %s %s: %s.\n", archive.TakenAt.Format(time.RFC3339), state, describeTally(archive.Holds))
	for _, damage := range archive.Damages {
		streams.printf("%s\n", damage)
	}
	for _, loss := range archive.Losses {
		streams.printf("%s\n", loss)
	}
	return lacking
}

// keepInput copies a piped backup to a temporary file, since a backup is read twice.
func keepInput(in io.Reader) (path string, err error) {
	if isTerminal(in) {
		return "", errors.New("- reads a backup from a pipe, and this is a terminal")
	}
	kept, err := os.CreateTemp("", "img2web-standard-input-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(kept, in)
	if err := errors.Join(err, kept.Close()); err != nil {
		_ = os.Remove(kept.Name())
		return "", fmt.Errorf("could not copy standard input to the temporary folder: %w", err)
	}
	return kept.Name(), nil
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
