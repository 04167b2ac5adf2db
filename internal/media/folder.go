package media

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"gocloud.dev/blob"
)

// folderMode keeps a members-only site's pictures from the machine's other users.
const folderMode = 0o700

// writeFile is WriteAll with the fsyncs that fileblob leaves out.
func writeFile(ctx context.Context, folder *blob.Bucket, root, key string, data []byte) error {
	ctx, discard := context.WithCancel(ctx)
	defer discard()
	var temporary *os.File
	writer, err := folder.NewWriter(ctx, key, &blob.WriterOptions{
		// With a type to go by, the writer opens its file at once and buffers nothing.
		ContentType: "application/octet-stream",
		BeforeWrite: func(as func(any) bool) error {
			if !as(&temporary) {
				return errors.New("fileblob gave no file to sync")
			}
			return nil
		},
	})
	if err != nil {
		return err
	}
	// The sync precedes the rename in Close, so that a retry cannot put unsynced bytes in place of safe ones.
	if _, err = writer.Write(data); err == nil {
		err = temporary.Sync()
	}
	if err != nil {
		discard()
		_ = writer.Close()
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	// Any folder on the way may be new.
	for path := temporary.Name(); path != root && err == nil; path = filepath.Dir(path) {
		err = SyncName(path)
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
