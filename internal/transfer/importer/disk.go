package importer

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
	case photo.Recognize(head) || namedAsPicture(path):
		l.add(looseItem(diskFile(path)))
		return nil
	// These are zips too, but the pictures in a document are not meant as posts.
	case hasExtension(path, ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".numbers", ".key", ".epub"):
		return skipUnknown
	case bytes.HasPrefix(head, []byte("PK\x03\x04")) || hasExtension(path, ".zip"):
		return l.addZip(ctx, path, info.Size())
	}
	return l.addURLList(path, io.MultiReader(bytes.NewReader(head), opened))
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
	return l.addTree(ctx, files)
}

// diskFile follows a link to a file. It follows none to a folder, which could loop.
func diskFile(path string) file {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = skipIrregular
	}
	if err != nil {
		return file{name: path, verdict: err}
	}
	size, modified := info.Size(), info.ModTime()
	return file{name: path, open: func(context.Context) (content, error) {
		opened, err := os.Open(path)
		return content{ReadCloser: opened, size: size, modified: modified}, err
	}}
}
