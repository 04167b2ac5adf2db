package importer

import (
	"archive/zip"
	"compress/bzip2"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/charmap"

	"github.com/img2web/img2web/internal/blog"
)

const methodBzip2 = 12

// unreadMethods names the ways of packing that Go has no reader for.
var unreadMethods = map[uint16]string{9: "Deflate64, as Windows packs large zips", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}

func (l *listing) addZip(ctx context.Context, name string, source io.ReaderAt, size int64) error {
	files, err := zipFiles(name, source, l.newBounds(size))
	if err != nil {
		return err
	}
	return l.addTree(ctx, filepath.Base(name), files)
}

func zipFiles(name string, source io.ReaderAt, bounds *bounds) (files []file, err error) {
	// The whole directory is loaded before its entries can be counted.
	const searchForItsEnd = 128 << 10
	metered := &meteredReader{source: source, left: bounds.room.nameBytes + searchForItsEnd}
	archive, err := zip.NewReader(metered, int64(bounds.packed))
	if metered.left < 0 {
		return nil, bounds.room.errFull()
	}
	if err != nil {
		return nil, damaged(err)
	}
	metered.left = math.MaxInt64
	archive.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	for _, entry := range archive.File {
		entryName, size := zipName(entry), entry.UncompressedSize64
		if size > blog.MaxUploadBytes && size/maxExpansion > entry.CompressedSize64 {
			return nil, fmt.Errorf("the archive is refused, as %q expands over %d-fold, to %s", entryName, maxExpansion, humanize.IBytes(size))
		}
		within, err := bounds.admit(entryName, size)
		if err != nil {
			return nil, err
		}
		if !entry.Mode().IsDir() && !strings.HasSuffix(entryName, "/") {
			files = append(files, zipFile(name, within, entry))
		}
	}
	return files, nil
}

// meteredReader counts only until it is given no limit, so that entries can then be read at once.
type meteredReader struct {
	source io.ReaderAt
	left   int64
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.left != math.MaxInt64 {
		if m.left -= int64(len(p)); m.left < 0 {
			return 0, io.ErrUnexpectedEOF
		}
	}
	return m.source.ReadAt(p, offset)
}

// zipName returns an entry's name in UTF-8, with slashes where some Windows programs write backslashes.
func zipName(entry *zip.File) string {
	name := unicodePath(entry)
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // The standard's code page has every byte.
	}
	return strings.ReplaceAll(name, `\`, "/")
}

// unicodePath prefers the extra field in which Info-ZIP and WinRAR repeat a name in UTF-8.
func unicodePath(entry *zip.File) string {
	const tag, version, headBytes = 0x7075, 1, 5
	for extra := entry.Extra; len(extra) >= 4; {
		size := min(int(binary.LittleEndian.Uint16(extra[2:])), len(extra)-4)
		field := extra[4:][:size]
		// The checksum shows that no other program has changed the name since.
		if binary.LittleEndian.Uint16(extra) == tag && size > headBytes && field[0] == version &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
			return string(field[headBytes:])
		}
		extra = extra[4+size:]
	}
	return entry.Name
}

// zipTime reads a time without a zone as local. Only to such a time does archive/zip give UTC.
func zipTime(entry *zip.File) time.Time {
	at := entry.Modified
	if at.Location() != time.UTC {
		return at
	}
	return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), 0, time.Local)
}

func zipFile(archiveName, within string, entry *zip.File) file {
	const encrypted = 1
	size := int64(entry.UncompressedSize64)
	found := file{name: archiveName + "/" + within, path: within, size: size, open: func(context.Context) (content, error) {
		opened, err := entry.Open()
		return content{ReadCloser: opened, size: size, modified: zipTime(entry)}, err
	}}
	switch {
	case !entry.Mode().IsRegular():
		found.verdict = skipIrregular
	case entry.Flags&encrypted != 0:
		found.verdict = errors.New("it is encrypted; unzip it and import the folder")
	case unreadMethods[entry.Method] != "":
		found.verdict = fmt.Errorf("it is packed with %s; unzip it and import the folder", unreadMethods[entry.Method])
	}
	return found
}
