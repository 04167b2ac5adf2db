package backup

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"strconv"
)

var (
	errNotBackup = errors.New("it is not an img2web backup; if it is compressed or encrypted, undo that first")
	errDamaged   = errors.New("the backup is damaged")
	errCutShort  = fmt.Errorf("%w: it ends too soon", errDamaged)
)

// reader decodes records, and sums what it has read.
type reader struct {
	in  *bufio.Reader
	sum hash.Hash
}

// read hands each record to visit. Only a nil error vouches for them, since the checksum comes last.
func read(ctx context.Context, in io.Reader, visit func(record) error) error {
	r := &reader{in: bufio.NewReaderSize(in, maxLineBytes), sum: sha256.New()}
	if err := r.readSignature(); err != nil {
		return err
	}
	var rules checker
	for number := 1; ctx.Err() == nil; number++ {
		line, err := r.in.ReadSlice('\n')
		if err != nil {
			return explain(err)
		}
		if rules.sawSite && bytes.HasPrefix(line, []byte(checksumLabel)) {
			return r.finish(string(line))
		}
		r.sum.Write(line)
		next, err := decode(line)
		if err == nil {
			err = rules.check(next)
		}
		if err != nil {
			return fmt.Errorf("%w: record %d: %w", errDamaged, number, err)
		}
		if withFiles, ok := next.(carrier); ok {
			if err := withFiles.load(r.readFile); err != nil {
				return explain(err)
			}
		}
		if err := visit(next); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *reader) readSignature() error {
	line, err := r.in.ReadSlice('\n')
	r.sum.Write(line)
	number, isBackup := bytes.CutPrefix(line, []byte(signature))
	if err != nil && (isBackup || !errors.Is(explain(err), errDamaged)) {
		return explain(err)
	}
	if !isBackup {
		return errNotBackup
	}
	switch stated, _ := strconv.Atoi(string(number[:len(number)-1])); {
	case bytes.HasSuffix(number, []byte("\r\n")):
		return fmt.Errorf("%w: its line ends were converted, as by a transfer in text mode", errDamaged)
	case stated > version:
		return fmt.Errorf("its format is version %d, and this img2web knows only %d: upgrade img2web", stated, version)
	case stated < 1:
		return fmt.Errorf("%w: it states no version", errDamaged)
	}
	return nil
}

func (r *reader) readFile(size int) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(r.in, data)
	r.sum.Write(data)
	return data, err
}

func (r *reader) finish(lastLine string) error {
	if lastLine != checksumLine(r.sum) {
		return fmt.Errorf("%w: its checksum does not match", errDamaged)
	}
	switch _, err := r.in.ReadByte(); {
	case err == nil:
		return fmt.Errorf("%w: something follows its checksum", errDamaged)
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

// explain tells damage from a failure to read.
func explain(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Errorf("%w: a record has no end", errDamaged)
	}
	return err
}
