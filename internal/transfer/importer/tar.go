package importer

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

// isTar knows what some browsers make of a tgz as they download it.
func isTar(head []byte) bool { return len(head) > 262 && string(head[257:262]) == "ustar" }

// tarball is a tgz or a tar, which can only be read from its start. So it is read twice.
//
// The first pass lists it, and copies its lists and sidecars to a scratch
// folder. The second copies each reserved picture there as it comes by, to be
// removed once it is read. Pictures are asked for nearly in order, so few wait.
type tarball struct {
	source io.ReaderAt
	folder string
	clips  *clip.Converter
	// excerpts holds each list and sidecar, and the head of each other file that is no picture.
	excerpts *os.File

	mu sync.Mutex
	// reserved counts the readings that each entry has left, by its index.
	reserved map[int]int
	// second is the second pass, next is the index that it reads next, and err is what ended it.
	second *tar.Reader
	next   int
	err    error
}

func (l *listing) addTarball(ctx context.Context, name string, source *os.File, size int64) (err error) {
	t := &tarball{source: cancellable{ctx, source}, clips: l.config.Clips, reserved: map[int]int{}}
	if t.folder, err = os.MkdirTemp(l.config.Scratch, "img2web-import-"); err != nil {
		return err
	}
	l.opened = append(l.opened, t)
	if t.excerpts, err = os.Create(filepath.Join(t.folder, "excerpts")); err != nil {
		return err
	}
	files, err := t.list(name, l.newBounds(size))
	if err != nil {
		return err
	}
	return l.addTree(ctx, filepath.Base(name), files)
}

// Close removes the scratch folder.
func (t *tarball) Close() error { return errors.Join(t.excerpts.Close(), os.RemoveAll(t.folder)) }

// unpacked returns the tar's bytes, from the start.
func (t *tarball) unpacked() (io.Reader, error) {
	stream := bufio.NewReaderSize(io.NewSectionReader(t.source, 0, math.MaxInt64), 256<<10)
	if head, _ := stream.Peek(2); isGzip(head) {
		return gzip.NewReader(stream)
	}
	return stream, nil
}

func (t *tarball) list(name string, bounds *bounds) (files []file, err error) {
	stream, err := t.unpacked()
	if err != nil {
		return nil, damaged(err)
	}
	// Headers and padding declare no size, and could go on for ever.
	stream = io.LimitReader(stream, int64(bounds.mostBytes()))
	entries := tar.NewReader(stream)
	for index := 0; ; index++ {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if index == 0 && (errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF)) {
			return nil, skipUnknown
		}
		if err != nil {
			return nil, damaged(err)
		}
		// Before it made zips, Mastodon gave these the paths that they had on its server.
		if layout.IsMastodonMedia(header.Name) {
			header.Name = strings.TrimLeft(header.Name, "/")
		}
		within, err := bounds.admit(header.Name, uint64(max(header.Size, 0)))
		if err != nil {
			return nil, err
		}
		found := file{name: name + "/" + within, path: within, size: header.Size}
		switch header.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
			continue
		case tar.TypeReg:
			if err := t.index(&found, index, header, entries); err != nil {
				return nil, damaged(err)
			}
		default:
			found.verdict = skipIrregular
		}
		files = append(files, found)
	}
	// The checksum is at the very end.
	_, err = io.Copy(io.Discard, stream)
	return files, damaged(err)
}

var errDamagedArchive = errors.New("the archive is damaged or incomplete; get a fresh copy of it")

// damaged does not blame the archive for a disk that is full.
func damaged(err error) error {
	if _, isDisk := errors.AsType[*os.PathError](err); isDisk || err == nil {
		return err
	}
	return errDamagedArchive
}

// index gives a file its opener.
func (t *tarball) index(found *file, index int, header *tar.Header, data io.Reader) error {
	head, err := readHead(data)
	if err != nil {
		return err
	}
	described := content{size: header.Size, modified: header.ModTime}
	rest := layout.RecordBytes(found.path) // With the head, that is enough to see that it is too long.
	if rest == 0 && checkKind(t.clips, head, header.Size) == nil {
		found.onReserve = func() { t.reserved[index]++ }
		found.open = func(context.Context) (opened content, err error) {
			opened = described
			opened.ReadCloser, err = t.open(index)
			return opened, err
		}
		return nil
	}
	start, err := t.excerpts.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	length, err := io.Copy(t.excerpts, io.MultiReader(bytes.NewReader(head), io.LimitReader(data, rest)))
	found.open = func(context.Context) (content, error) {
		opened := described
		opened.ReadCloser = io.NopCloser(io.NewSectionReader(t.excerpts, start, length))
		return opened, nil
	}
	return err
}

func (t *tarball) copyOf(index int) string { return filepath.Join(t.folder, strconv.Itoa(index)) }

func (t *tarball) open(index int) (io.ReadCloser, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.next <= index {
		if t.err = t.advance(); t.err != nil {
			return nil, t.err
		}
	}
	opened, err := os.Open(t.copyOf(index))
	return tarPicture{opened, t, index}, err
}

func (t *tarball) advance() error {
	if t.err != nil {
		return t.err
	}
	if t.second == nil {
		stream, err := t.unpacked()
		if err != nil {
			return err
		}
		t.second = tar.NewReader(stream)
	}
	if _, err := t.second.Next(); err != nil {
		return err
	}
	if t.reserved[t.next] > 0 {
		copied, err := os.Create(t.copyOf(t.next))
		if err != nil {
			return err
		}
		_, err = io.Copy(copied, t.second)
		if err = errors.Join(err, copied.Close()); err != nil {
			return err
		}
	}
	t.next++
	return nil
}

// tarPicture is a picture's copy in the scratch folder.
type tarPicture struct {
	*os.File
	from  *tarball
	index int
}

// Close removes the copy after its last reading.
func (p tarPicture) Close() error {
	err := p.File.Close()
	p.from.mu.Lock()
	defer p.from.mu.Unlock()
	if p.from.reserved[p.index]--; p.from.reserved[p.index] == 0 {
		return errors.Join(err, os.Remove(p.Name()))
	}
	return err
}

// cancellable lets an import stop in the middle of a long video.
type cancellable struct {
	ctx    context.Context
	source io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.ReadAt(p, offset)
}
