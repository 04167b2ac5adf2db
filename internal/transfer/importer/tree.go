package importer

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// file is one file of a tree: a folder, an archive or a bucket's prefix.
type file struct {
	// name is for the summary. path is within the tree, with slashes.
	name, path string
	// size is 0 if the listing does not give it.
	size int64
	// open serves lists and sidecars. A picture's opener comes from reserve.
	open opener
	// onReserve is set by a tree that has to know what will be read.
	onReserve func()
	// verdict is set for a file that cannot be read.
	verdict error
}

// reserve returns an opener that is good for one reading.
func (f file) reserve() opener {
	if f.onReserve != nil {
		f.onReserve()
	}
	return f.open
}

// addTree adds the posts of each export in a tree, and leaves its other files
// to be arranged. The end of the tree's own name may show what it is.
func (l *listing) addTree(ctx context.Context, nameEnd string, files []file) error {
	claimed := map[string]bool{}
	for _, found := range files {
		if path.Base(found.path) == export.AccountFile && !isHidden(found.path) {
			if err := l.addExport(ctx, found, files, claimed); err != nil {
				return err
			}
		}
	}
	l.trees++
	for _, found := range files {
		switch {
		case claimed[found.path]:
		case isHidden(found.path):
			l.add(item{name: found.name, verdict: skipHidden})
		case hasExtension(found.path, ".zip", ".tgz", ".gz", ".tar"):
			l.add(item{name: found.name, verdict: skipInnerArchive})
		default:
			l.addUnarranged(ctx, l.trees, nameEnd+"/"+found.path, found)
		}
	}
	return nil
}

// systemFolders hold thumbnails, rubbish and forks, which can pass for pictures.
var systemFolders = []string{"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}

func isHidden(within string) bool {
	return slices.ContainsFunc(strings.Split(within, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || slices.Contains(systemFolders, part)
	})
}

func namedAsPicture(name string) bool {
	return hasExtension(name, ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".gif", ".webp",
		".heic", ".heif", ".hif", ".avif", ".bmp", ".tif", ".tiff", ".jxl", ".jp2")
}

// namedAsRaw matches the raw files that begin as a TIFF does, and would fail as one.
func namedAsRaw(name string) bool {
	return hasExtension(name, ".3fr", ".arw", ".cr2", ".dng", ".erf", ".iiq", ".nef", ".nrw", ".pef", ".sr2", ".srw")
}

func hasExtension(name string, extensions ...string) bool {
	return layout.HasExtension(name, extensions...)
}
