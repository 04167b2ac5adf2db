package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/img2web/img2web/internal/media"
)

// Save backs the site up, which may be in use. The file appears whole and
// durable or not at all, and only its owner can read it.
func Save(ctx context.Context, site Site, path string) (Saved, error) {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	if err := checkReplaceable(path); err != nil {
		return Saved{}, err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "img2web-*.partial")
	if err != nil {
		return Saved{}, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	saved, err := Write(ctx, site, partial)
	if err == nil {
		err = partial.Sync()
	}
	if err := errors.Join(err, partial.Close()); err != nil {
		return Saved{}, err
	}
	if saved.Damages != nil {
		if err := keepOlder(path); err != nil {
			return Saved{}, err
		}
	}
	if err := os.Rename(partial.Name(), path); err != nil {
		return Saved{}, err
	}
	if err := media.SyncName(path); err != nil {
		return Saved{}, err
	}
	// Left there, it would keep the next whole backup from being set aside.
	if saved.Damages == nil && checkReplaceable(path+OlderSuffix) == nil {
		_ = os.Remove(path + OlderSuffix) // There is seldom one.
	}
	return saved, nil
}

// OlderSuffix ends the name of a backup that one with missing files would have replaced.
const OlderSuffix = ".older"

// keepOlder sets aside what may be the last copy of those files. One that was set aside before has more of them.
func keepOlder(path string) error {
	if _, err := os.Lstat(path + OlderSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(path, path+OlderSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// checkReplaceable lets a backup take the place of another, or of an empty file, and of nothing else.
func checkReplaceable(path string) error {
	file, err := openRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
	if err != nil {
		return err
	}
	if len(start) > 0 && string(start) != signature {
		return fmt.Errorf("%s exists and is not a backup; choose another name", path)
	}
	return nil
}

// openRegular looks before it opens, since opening a pipe would wait for its other end.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a folder, a pipe or a device; name a file", path)
	}
	return os.Open(path)
}
