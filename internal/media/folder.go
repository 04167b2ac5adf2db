package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/img2web/img2web/internal/blog"
)

// folderMode keeps a members-only site's pictures from the machine's other users.
const folderMode = 0o700

// folder is the driver for the files below an absolute path.
type folder string

func openFolder(path string) (driver, error) {
	info, err := os.Stat(path)
	if err != nil {
		return folder(path), fileError(err)
	}
	if !info.IsDir() {
		return folder(path), fmt.Errorf("%s is not a folder", path)
	}
	return folder(path), nil
}

func (f folder) path(key string) string { return filepath.Join(string(f), filepath.FromSlash(key)) }

func (f folder) write(ctx context.Context, key, _ string, data io.Reader) error {
	path := f.path(key)
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	// The system's temporary folder may be on another disk, which a rename cannot cross.
	temporary, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = io.Copy(temporary, data)
	// The sync precedes the rename, so that a retry cannot put unsynced bytes in place of safe ones.
	if err = errors.Join(err, temporary.Sync(), temporary.Close(), ctx.Err()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // Or else sweep frees it.
		return err
	}
	// Any folder on the way may be new.
	for ; path != string(f); path = filepath.Dir(path) {
		if err := SyncName(path); err != nil {
			return err
		}
	}
	return nil
}

func (f folder) open(_ context.Context, key string, part blog.Range) (io.ReadCloser, blog.Object, error) {
	file, err := os.Open(f.path(key))
	if err != nil {
		return nil, blog.Object{}, fileError(err)
	}
	object, err := describeFile(file.Stat())
	if err != nil {
		return nil, blog.Object{}, errors.Join(err, file.Close())
	}
	if _, err := file.Seek(part.Offset, io.SeekStart); err != nil {
		return nil, blog.Object{}, errors.Join(err, file.Close())
	}
	return file, object, nil
}

func (f folder) stat(_ context.Context, key string) (blog.Object, error) {
	return describeFile(os.Stat(f.path(key)))
}

func (f folder) remove(_ context.Context, key string) error {
	return fileError(os.Remove(f.path(key)))
}

// list reads names alone, so that a file which goes meanwhile is no error.
func (f folder) list(_ context.Context, at cursor) (listed page, err error) {
	entries, err := os.ReadDir(f.path(at.prefix))
	if errors.Is(err, fs.ErrNotExist) {
		return page{}, nil
	}
	for _, entry := range entries {
		if key := at.prefix + entry.Name(); entry.IsDir() {
			listed.more = append(listed.more, cursor{prefix: key + "/"})
		} else {
			listed.keys = append(listed.keys, key)
		}
	}
	return listed, err
}

func describeFile(info fs.FileInfo, err error) (blog.Object, error) {
	if err != nil {
		return blog.Object{}, fileError(err)
	}
	return blog.Object{Size: info.Size(), Modified: info.ModTime()}, nil
}

func fileError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return absentError{err}
	}
	return err
}

// makeFolder is a durable os.MkdirAll.
func makeFolder(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, folderMode); err != nil {
		return err
	}
	return SyncName(path)
}

// SyncName makes a new or renamed file's name survive a power cut, by syncing its folder.
func SyncName(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
