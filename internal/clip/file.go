package clip

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/time/rate"

	"github.com/img2web/img2web/internal/blog"
)

// File is a clip in the temporary folder, since ffmpeg must be able to seek in one.
type File struct {
	Size int64
	Sum  blog.Checksum
	file *os.File
}

const filePrefix = "img2web-clip-"

func newFile() (*File, error) {
	tidying.Do(removeAbandoned)
	file, err := os.CreateTemp("", filePrefix)
	if err != nil {
		return nil, diskError(err)
	}
	return &File{file: file}, nil
}

// Spool writes an upload to a File, and stops as soon as that is too large.
func (c *Converter) Spool(upload io.Reader) (*File, error) {
	if !c.IsOn() {
		return nil, ErrNoFFmpeg
	}
	spooled, err := newFile()
	if err != nil {
		return nil, err
	}
	if err = spooled.copy(spooled.file, io.LimitReader(upload, c.config.MaxBytes+1)); err == nil {
		err = c.CheckSize(spooled.Size)
	}
	if err != nil {
		spooled.Close()
		return nil, err
	}
	return spooled, nil
}

// copy takes what passes for the file's content, and notes its Size and Sum.
func (f *File) copy(to io.Writer, from io.Reader) (err error) {
	sum := blog.NewSummer()
	f.Size, err = io.CopyBuffer(io.MultiWriter(to, sum), from, make([]byte, 256<<10))
	f.Sum = sum.Checksum()
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == f.file.Name() {
		return diskError(err)
	}
	return err
}

// Open returns the content from its start.
func (f *File) Open() io.Reader { return io.NewSectionReader(f.file, 0, f.Size) }

// Close removes the file. If that fails, it counts as abandoned.
func (f *File) Close() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}

// address keeps ffmpeg from reading a path as a URL.
func (f *File) address() string { return "file:" + f.file.Name() }

// diskError hides a full disk from blog.Outage, since deleting posts would not help this one.
func diskError(err error) error {
	return blog.Causef(errors.New(err.Error()), blog.Unavailable, "the server has no room for the clip in its temporary folder; try again later")
}

var tidying = rate.Sometimes{Interval: time.Hour}

// removeAbandoned removes what processes that were killed have left.
func removeAbandoned() {
	const abandonedAfter = 12 * time.Hour
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), filePrefix+"*")) // A folder that cannot be listed holds nothing of ours.
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		if time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(path) // It may be another user's.
		}
	}
}
