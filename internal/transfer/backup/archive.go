package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Archive is a backup that has been read to its end.
type Archive struct {
	TakenAt time.Time
	Holds   Tally
	// IsDamaged is set only by Salvage. Losses says, in words, what that has cost besides files.
	IsDamaged bool
	Losses    []string
	// Damages are the files that it lacks, which the site may have lacked already.
	Damages []blog.Damage

	siteID string
	// lost has the same files as Damages.
	lost   map[blog.PostRef][]blog.FileID
	reader *reader
	// file stays open, so that a newer backup renamed over it is not read unchecked.
	file *os.File
}

// Open checks the backup at path, and fails with ErrDamaged unless it is as it was written.
func Open(ctx context.Context, path string) (*Archive, error) { return load(ctx, path, false) }

// Salvage is Open for all that is sound in a backup.
func Salvage(ctx context.Context, path string) (*Archive, error) {
	archive, err := Open(ctx, path)
	if err == nil {
		return archive, nil
	}
	return load(ctx, path, true)
}

func load(ctx context.Context, path string, salvage bool) (*Archive, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	archive, err := survey(ctx, io.NewSectionReader(file, 0, info.Size()), salvage)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	archive.file = file
	return archive, nil
}

func survey(ctx context.Context, content *io.SectionReader, salvage bool) (*Archive, error) {
	reader, err := newReader(content, salvage)
	if err != nil {
		return nil, err
	}
	a := &Archive{reader: reader, IsDamaged: salvage, lost: map[blog.PostRef][]blog.FileID{}}
	if salvage && reader.mark == nil {
		a.Losses = []string{"a backup from before version 3 has one checksum for all its files, so any of them may be damaged"}
	}
	if err := reader.walk(ctx, a.note, func(what string) { a.Losses = append(a.Losses, what) }); err != nil {
		return nil, err
	}
	if a.siteID == "" {
		return nil, fmt.Errorf("%w: it does not name its site", ErrDamaged)
	}
	if salvage {
		return a, nil
	}
	return a, reader.checkSum(ctx)
}

func (a *Archive) note(next record) error {
	a.Holds.add(next)
	switch r := next.(type) {
	case *siteRecord:
		a.siteID, a.TakenAt = r.ID, r.TakenAt
	case *postRecord:
		damages, err := r.damages(a.IsDamaged)
		for _, damage := range damages {
			a.Damages, a.lost[damage.Post] = append(a.Damages, damage), append(a.lost[damage.Post], damage.FileID)
		}
		return err
	case *reportRecord:
		if _, err := r.readPictures(); blog.IsLost(err) {
			a.Losses = append(a.Losses, fmt.Sprintf("the pictures of report %s are damaged", r.ID))
		}
	}
	return nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.file.Close() }
