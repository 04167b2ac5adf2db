package importer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// maxExpansion is far above what photos reach, and a tenth of what deflate can.
const maxExpansion = 100

func (l *listing) addZip(ctx context.Context, name string, size int64) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return fmt.Errorf("the zip is damaged or incomplete: %w", err)
	}
	l.opened = append(l.opened, archive)
	files, err := zipFiles(name, &archive.Reader, uint64(size))
	if err != nil {
		return err
	}
	return l.addTree(ctx, files)
}

// zipFiles judges a zip by the sizes that it declares, which is enough:
// archive/zip fails a file that grows past its own.
func zipFiles(name string, archive *zip.Reader, size uint64) (files []file, err error) {
	var unpacked uint64
	for _, entry := range archive.File {
		// Some Windows programs write backslashes.
		within := path.Clean(strings.ReplaceAll(entry.Name, `\`, "/"))
		// Some services write an entry "/" for the zip's own root.
		if outside.MatchString(within) && entry.Name != "/" {
			return nil, fmt.Errorf("the zip is refused, as it names a path outside itself: %q", entry.Name)
		}
		if balloons(min(entry.CompressedSize64, size), entry.UncompressedSize64) {
			return nil, fmt.Errorf("the zip is refused, as %q expands over %d-fold, to %s", entry.Name, maxExpansion, humanize.IBytes(entry.UncompressedSize64))
		}
		// Files can share their packed bytes, so the whole is judged too.
		if unpacked += entry.UncompressedSize64; balloons(size, unpacked) {
			return nil, fmt.Errorf("the zip is refused, as it expands over %d-fold; if you trust it, unzip it and import the folder", maxExpansion)
		}
		if !entry.Mode().IsDir() && !strings.HasSuffix(entry.Name, `\`) {
			files = append(files, zipFile(name, within, entry))
		}
	}
	return files, nil
}

// outside matches a clean path that starts at a root, at a drive or in the parent.
var outside = regexp.MustCompile(`^(/|[A-Za-z]:|\.\.(/|$))`)

// balloons spares what is no larger than one upload, such as a blank bitmap.
func balloons(packed, unpacked uint64) bool {
	return unpacked > blog.MaxUploadBytes && unpacked/maxExpansion > packed
}

func zipFile(zipName, within string, entry *zip.File) file {
	const encrypted = 1
	found := file{name: zipName + "/" + within, path: within, open: func(context.Context) (content, error) {
		opened, err := entry.Open()
		return content{ReadCloser: opened, size: int64(entry.UncompressedSize64), modified: entry.Modified}, err
	}}
	switch {
	case !entry.Mode().IsRegular():
		found.verdict = skipIrregular
	case entry.Flags&encrypted != 0:
		found.verdict = errors.New("it is encrypted; unzip it and import the folder")
	}
	return found
}
