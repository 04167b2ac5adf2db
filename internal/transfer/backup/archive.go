package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"
)

// Archive is a backup that has been read to its end and found whole.
type Archive struct {
	TakenAt time.Time
	Holds   Tally

	siteID string
	// file stays open, so that a newer backup renamed over it is not read unchecked.
	file *os.File
}

// Open checks the backup at path.
func Open(ctx context.Context, path string) (*Archive, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	archive := &Archive{file: file}
	err = archive.read(ctx, func(r record) error {
		if site, isSite := r.(*siteRecord); isSite {
			archive.siteID, archive.TakenAt = site.ID, site.TakenAt
		}
		archive.Holds.add(r)
		return nil
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return archive, nil
}

func (a *Archive) read(ctx context.Context, visit func(record) error) error {
	return read(ctx, io.NewSectionReader(a.file, 0, math.MaxInt64), visit)
}

// Close closes the file.
func (a *Archive) Close() error { return a.file.Close() }
