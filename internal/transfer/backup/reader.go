package backup

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
)

var (
	errNotBackup = errors.New("it is not an img2web backup; if it is compressed or encrypted, undo that first")
	// ErrDamaged refuses a backup that can only be salvaged.
	ErrDamaged  = errors.New("the backup is damaged")
	errCutShort = fmt.Errorf("%w: it ends too soon", ErrDamaged)
)

const (
	checksumLineBytes = len(checksumLabel) + 2*sha256.Size + 1
	// The site's record is within siteSpan of each end of a backup, where no user's file can be.
	siteSpan = 400
)

// reader finds the records in a backup. It passes over their files.
type reader struct {
	file *io.SectionReader
	// mark is nil before firstMarked.
	mark []byte
	// start is the offset of the first record, and site a sound copy of that.
	start int64
	site  []byte
	// salvage makes it step over damage.
	salvage bool

	// in reads ahead from at.
	in *bufio.Reader
	at int64
}

func newReader(file *io.SectionReader, salvage bool) (*reader, error) {
	r := &reader{file: file, salvage: salvage, in: bufio.NewReaderSize(nil, 16<<10), at: -1}
	head, err := io.ReadAll(io.NewSectionReader(file, 0, siteSpan))
	if err != nil {
		return nil, err
	}
	stated, failure := r.readSignature(head)
	if failure == nil && stated < firstMarked && !salvage {
		return r, nil
	}
	if r.mark, r.site = findSite(head); r.mark == nil && salvage {
		tail, err := io.ReadAll(io.NewSectionReader(file, max(0, file.Size()-siteSpan), siteSpan))
		if err != nil {
			return nil, err
		}
		r.mark, r.site = findSite(tail)
	}
	switch {
	case r.mark != nil && salvage:
		r.start = int64(len(signature) + len("3\n"))
	case failure != nil && r.mark != nil && stated <= version:
		return nil, fmt.Errorf("%w: its first line is spoilt", ErrDamaged)
	case failure != nil:
		return nil, failure
	case r.mark == nil && stated >= firstMarked:
		return nil, fmt.Errorf("%w: it does not name its site", ErrDamaged)
	}
	return r, nil
}

func (r *reader) readSignature(head []byte) (stated int, _ error) {
	rest, isBackup := bytes.CutPrefix(head, []byte(signature))
	number, _, hasEnd := bytes.Cut(rest, []byte("\n"))
	stated, _ = strconv.Atoi(string(number))
	r.start = int64(len(signature) + len(number) + 1)
	switch {
	case !isBackup:
		return 0, errNotBackup
	case !hasEnd:
		return 0, errCutShort
	case bytes.HasSuffix(number, []byte("\r")):
		return 0, fmt.Errorf("%w: its line ends were converted, as by a transfer in text mode", ErrDamaged)
	case stated > version:
		return stated, fmt.Errorf("its format is version %d, and this img2web knows only %d: upgrade img2web", stated, version)
	case stated < 1:
		return 0, fmt.Errorf("%w: it states no version", ErrDamaged)
	}
	return stated, nil
}

// lineAt returns the line that starts at an offset.
func (r *reader) lineAt(offset int64) (line []byte, _ error) {
	if offset != r.at {
		r.in.Reset(io.NewSectionReader(r.file, offset, max(0, r.file.Size()-offset)))
	}
	for r.at = -1; len(line) <= maxLineBytes; {
		part, err := r.in.ReadSlice('\n')
		switch line = append(line, part...); {
		case err == nil:
			r.at = offset + int64(len(line))
			return line, nil
		case errors.Is(err, io.EOF):
			return nil, errCutShort
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w: a record has no end", ErrDamaged)
}

// entry is a line that has been decoded.
type entry struct {
	record
	which      byte
	start, end int64
}

var errLastLine = errors.New("the checksum's line")

func (r *reader) entryAt(offset int64) (entry, error) {
	line, err := r.lineAt(offset)
	if err != nil {
		return entry{}, err
	}
	if bytes.HasPrefix(line, []byte(checksumLabel)) && offset > r.start {
		return entry{}, errLastLine
	}
	found := entry{which: firstCopy, start: offset, end: offset + int64(len(line))}
	if r.mark != nil {
		found.which, line, err = decodeLine(r.mark, line)
	}
	if err == nil {
		found.record, err = decode(line)
	}
	if err == nil {
		err = found.check()
	}
	if err != nil {
		return entry{}, fmt.Errorf("%w: the record at byte %d: %w", ErrDamaged, offset, err)
	}
	return found, nil
}

// recordAt reads both copies of a record, and finds its files. To salvage it, either copy will do.
// The entry spans them all, and its end is a guess if the second copy is damaged.
func (r *reader) recordAt(offset int64) (_ entry, next int64, _ error) {
	found, err := r.entryAt(offset)
	if err != nil {
		return found, 0, err
	}
	length, files := found.end-found.start, bytesOf(found.record)
	filesAt, next := found.end, found.end+files
	switch {
	case r.mark == nil:
		found.end = next
	case found.which == secondCopy && r.salvage:
		filesAt, next = offset-files, found.end
		found.start = filesAt - length
	default:
		second, err := r.entryAt(next)
		if err == nil && (second.which != secondCopy || second.kind() != found.kind() || bytesOf(second.record) != files) {
			err = fmt.Errorf("%w: the record at byte %d has no second copy", ErrDamaged, offset)
		}
		switch {
		case err == nil:
			found.record, found.end, next = second.record, second.end, second.end
		case errors.Is(err, errLastLine):
			return found, 0, errCutShort
		case r.salvage && errors.Is(err, ErrDamaged):
			found.end = next + length
		default:
			return found, 0, err
		}
	}
	r.setFiles(found.record, max(0, filesAt))
	return found, next, nil
}

func (r *reader) setFiles(of record, offset int64) {
	withFiles, ok := of.(carrier)
	if !ok {
		return
	}
	var files []*io.SectionReader
	for _, size := range withFiles.sizes() {
		files, offset = append(files, io.NewSectionReader(r.file, offset, int64(size))), offset+int64(size)
	}
	withFiles.setFiles(files)
}

// checkSum fails unless the backup ends with the checksum of all before it.
func (r *reader) checkSum(ctx context.Context) error {
	sum, body := sha256.New(), max(0, r.file.Size()-int64(checksumLineBytes))
	for offset := int64(0); offset < body; offset += searchBytes {
		if _, err := io.Copy(sum, io.NewSectionReader(r.file, offset, min(searchBytes, body-offset))); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	last, err := r.lineAt(body)
	if err != nil {
		return err
	}
	if string(last) != checksumLine(sum) {
		return fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return nil
}
