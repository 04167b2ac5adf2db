package importer

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/transfer/export"
)

// file is one file of a tree: a folder, a zip or a bucket's prefix.
type file struct {
	// name is for the summary. path is within the tree, with slashes.
	name, path string
	open       opener
	// verdict is set for a file that cannot be read.
	verdict error
}

// addTree adds the posts of each export in a tree, and then its other files.
func (l *listing) addTree(ctx context.Context, files []file) error {
	claimed := map[string]bool{}
	for _, found := range files {
		if path.Base(found.path) == export.AccountFile && !isHidden(found.path) {
			if err := l.addExport(ctx, found, files, claimed); err != nil {
				return err
			}
		}
	}
	for _, found := range files {
		switch {
		case claimed[found.path]:
		case isHidden(found.path):
			l.add(item{name: found.name, verdict: skipHidden})
		case hasExtension(found.path, ".zip"):
			l.add(item{name: found.name, verdict: skipInnerZip})
		default:
			l.add(looseItem(found))
		}
	}
	return nil
}

// looseItem is a file that is no part of an export.
func looseItem(found file) item {
	// These begin as a TIFF does, and would fail as one.
	if hasExtension(found.name, ".3fr", ".arw", ".cr2", ".dng", ".erf", ".iiq", ".nef", ".nrw", ".pef", ".sr2", ".srw") {
		return item{name: found.name, verdict: skipRaw}
	}
	return item{name: found.name, pictures: []opener{found.open}, mayBeStray: !namedAsPicture(found.name), verdict: found.verdict}
}

// systemFolders hold thumbnails, rubbish and forks, which can pass for pictures.
var systemFolders = []string{"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}

func isHidden(within string) bool {
	return slices.ContainsFunc(strings.Split(within, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || slices.Contains(systemFolders, part)
	})
}

func namedAsPicture(name string) bool {
	return hasExtension(name, ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".gif", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}
