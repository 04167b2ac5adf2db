package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/img2web/img2web/internal/blog"
)

// walk hands each record to visit. When it salvages, it tells lose of what it cannot read, in words.
func (r *reader) walk(ctx context.Context, visit func(record) error, lose func(what string)) error {
	rules := checker{}
	admit := func(next record) error {
		if r.salvage {
			if err := standIn(&rules, next, visit, lose); err != nil {
				return err
			}
		}
		if err := rules.check(next); err == nil {
			return visit(next)
		} else if !r.salvage {
			return fmt.Errorf("%w: a record of the kind %s: %w", ErrDamaged, next.kind(), err)
		}
		return nil
	}
	if r.site != nil && r.salvage {
		site, err := decode(r.site)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err := admit(site); err != nil {
			return err
		}
	}
	read := r.start
	noteGap := func(end int64) {
		if end-read > smallestRecord {
			lose(fmt.Sprintf("bytes %d to %d of the backup cannot be read, and any records in them are lost", read, end))
		}
	}
	isClosed := false
	for offset := r.start; ctx.Err() == nil; {
		found, next, err := r.recordAt(offset)
		switch {
		case err == nil:
			noteGap(found.start)
			_, isSite := found.record.(*siteRecord)
			read, offset, isClosed = found.end, next, isSite && len(rules.exists) > 0
			if err := admit(found.record); err != nil {
				return err
			}
			continue
		case errors.Is(err, errLastLine) && !r.salvage && offset+int64(checksumLineBytes) < r.file.Size():
			return fmt.Errorf("%w: something follows its checksum", ErrDamaged)
		case errors.Is(err, errLastLine) && (r.mark == nil || !r.salvage):
			return nil
		case !r.salvage, !errors.Is(err, ErrDamaged) && !errors.Is(err, errLastLine):
			return err
		}
		if offset, err = r.nextLine(offset); err != nil {
			return err
		}
		if offset < 0 {
			if !isClosed {
				lose(fmt.Sprintf("all that followed byte %d of the backup is lost", min(read, r.file.Size())))
			}
			return nil
		}
	}
	return ctx.Err()
}

// smallestRecord is less than the two lines of any.
const smallestRecord = 2*recordAt + 40

// standIn adds an account for the author of a post, if the backup has lost theirs.
func standIn(rules *checker, next record, visit func(record) error, lose func(string)) error {
	post, isPost := next.(*postRecord)
	if !isPost || post.Author == "" {
		return nil
	}
	if _, isKnown := rules.exists[post.Author]; isKnown || rules.exists == nil {
		return nil
	}
	lose(fmt.Sprintf("the account %q is lost; its posts get a private one, whose password an admin must reset", post.Author))
	rules.exists[post.Author] = true
	return visit(&userRecord{Login: post.Author, Standing: blog.Active, Private: true})
}

const searchBytes = 1 << 20

// nextLine returns the offset of the first line that starts after one, or -1.
func (r *reader) nextLine(after int64) (int64, error) {
	if r.mark == nil {
		return -1, nil
	}
	window := make([]byte, searchBytes)
	for offset := after + markAt + 1; offset < r.file.Size(); offset += searchBytes - markBytes {
		n, err := r.file.ReadAt(window, offset)
		if at := bytes.Index(window[:n], r.mark); at >= 0 {
			return offset + int64(at) - markAt, nil
		}
		if !errors.Is(err, io.EOF) && err != nil {
			return 0, err
		}
	}
	return -1, nil
}
