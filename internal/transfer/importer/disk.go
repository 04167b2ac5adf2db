package importer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/photo"
)

// addPath tells what a path is by its content, since names mislead.
func (l *listing) addPath(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return l.addFolder(ctx, path)
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer opened.Close()
	head, err := readHead(opened)
	switch {
	case err != nil:
		return err
	case photo.Recognize(head) || clip.Recognize(head) || photo.UnsupportedFormat(head) != "" || namedAsPicture(path):
		l.addFile(ctx, path)
		for _, sidecar := range []string{path + ".xmp", strings.TrimSuffix(path, filepath.Ext(path)) + ".xmp"} {
			if _, err := os.Stat(sidecar); err == nil {
				l.addFile(ctx, sidecar)
			}
		}
		return nil
	// These are zips too, but the pictures in a document are not meant as posts.
	case hasExtension(path, ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".numbers", ".key", ".epub"):
		return skipUnknown
	case IsArchive(path, head):
		return l.addArchive(ctx, Archive{Name: path, Path: path})
	}
	return l.addURLList(path, io.MultiReader(bytes.NewReader(head), opened))
}

// addFile adds a file that is a source of its own. Those of one folder form a
// tree, so that a picture finds the sidecar that a shell's * matched with it.
func (l *listing) addFile(ctx context.Context, path string) {
	folder := filepath.Dir(path)
	if l.treeOf[folder] == 0 {
		l.trees++
		l.treeOf[folder] = l.trees
	}
	found := diskFile(path)
	found.path = filepath.Base(path)
	l.addUnarranged(ctx, l.treeOf[folder], found.path, found)
}

func isZip(name string, head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || hasExtension(name, ".zip") && !isGzip(head)
}

// IsArchive reports whether a file is a zip, a tgz or a tar, given its first 512 bytes.
func IsArchive(name string, head []byte) bool {
	return isZip(name, head) || isGzip(head) || isTar(head)
}

var errNotArchive = errors.New("it is not a zip or a tgz")

func (l *listing) addArchive(ctx context.Context, archive Archive) error {
	opened, err := os.Open(archive.Path)
	if err != nil {
		return err
	}
	l.opened = append(l.opened, opened)
	info, err := opened.Stat()
	if err != nil {
		return err
	}
	head, err := readHead(opened)
	switch {
	case err != nil:
		return err
	case isZip(archive.Name, head):
		return l.addZip(ctx, archive.Name, opened, info.Size())
	case IsArchive(archive.Name, head):
		return l.addTarball(ctx, archive.Name, opened, info.Size())
	}
	return errNotArchive
}

func (l *listing) addFolder(ctx context.Context, folder string) error {
	// With the separator, a link to a folder is walked as the folder.
	root := strings.TrimSuffix(filepath.Clean(folder), string(filepath.Separator)) + string(filepath.Separator)
	var files []file
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, walkErr error) error {
		if walkErr == nil && entry.IsDir() {
			return ctx.Err()
		}
		found := diskFile(path)
		if walkErr != nil {
			found.verdict = walkErr
		}
		within, err := filepath.Rel(root, path)
		if within == "." {
			return walkErr
		}
		found.path = filepath.ToSlash(within)
		files = append(files, found)
		return err
	})
	if err != nil {
		return err
	}
	whole, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	return l.addTree(ctx, lastTwo(filepath.ToSlash(whole)), files)
}

// lastTwo returns a folder's name with its parent's, which is enough to know "Takeout/*" for what it is.
func lastTwo(folder string) string {
	elements := strings.Split(strings.Trim(folder, "/"), "/")
	return strings.Join(elements[max(0, len(elements)-2):], "/")
}

// diskFile follows a link to a file. It follows none to a folder, which could loop.
func diskFile(path string) file {
	info, err := os.Stat(path)
	if err != nil {
		return file{name: path, verdict: err}
	}
	if !info.Mode().IsRegular() {
		return file{name: path, verdict: skipIrregular}
	}
	size, modified := info.Size(), info.ModTime()
	return file{name: path, size: size, open: func(context.Context) (content, error) {
		opened, err := os.Open(path)
		return content{ReadCloser: opened, size: size, modified: modified}, err
	}}
}
