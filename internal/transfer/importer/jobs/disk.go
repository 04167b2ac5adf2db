package jobs

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

const (
	folderPrefix = "img2web-archive-"
	// abandonedAfter is how long a job's folder goes untouched before any instance may remove it.
	abandonedAfter = time.Minute
	maxParts       = 200
)

func (s *Service) folder() string { return cmp.Or(s.config.Folder, os.TempDir()) }

func (j *job) folder() string {
	return filepath.Join(j.service.folder(), folderPrefix+strconv.FormatInt(j.id, 16))
}

// receive writes the uploads to the job's folder, under names of its own.
func (j *job) receive(uploads iter.Seq2[Upload, error]) (archives []importer.Archive, err error) {
	defer importer.Recover(&err, "the upload")
	if err := os.Mkdir(j.folder(), 0o700); err != nil {
		return nil, diskFailure(err)
	}
	left := j.service.config.Limit
	for upload, err := range uploads {
		if err != nil {
			return nil, err
		}
		if len(archives) == maxParts {
			return nil, blog.Errorf(blog.TooLarge, "an import has at most %d files", maxParts)
		}
		name := shorten(path.Base(cmp.Or(upload.Name, "archive")))
		archive := importer.Archive{Name: name, Path: filepath.Join(j.folder(), strconv.Itoa(len(archives)))}
		size, err := save(archive, io.LimitReader(stoppable{j.ctx, upload.Data}, left+1))
		if err != nil {
			return nil, diskFailure(err)
		}
		if left -= size; left < 0 {
			return nil, j.service.CheckSize(j.service.config.Limit - left)
		}
		archives = append(archives, archive)
	}
	if len(archives) == 0 {
		return nil, blog.Errorf(blog.InvalidParameter, "send an archive, as the request's body or as the files of a form")
	}
	return archives, nil
}

// CheckSize refuses more than Limit bytes.
func (s *Service) CheckSize(size int64) error {
	if size <= s.config.Limit {
		return nil
	}
	return blog.Errorf(blog.TooLarge, "an import is at most %s here; ask for an archive with less in it, or ask an admin to import it",
		humanize.IBytes(uint64(s.config.Limit)))
}

func save(archive importer.Archive, data io.Reader) (int64, error) {
	buffered := bufio.NewReaderSize(data, 64<<10)
	head, err := buffered.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	if !importer.IsArchive("", head) && !layout.IsLooseVideo(archive.Name) {
		return 0, blog.Errorf(blog.UnsupportedFormat, "%q is not a zip or a tgz", archive.Name)
	}
	file, err := os.Create(archive.Path)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, buffered)
	return size, cmp.Or(err, file.Close())
}

// diskFailure keeps the server's paths for its log, and leaves a client's errors as they are.
func diskFailure(err error) error {
	if _, isDisk := errors.AsType[*fs.PathError](err); isDisk && blog.CodeOf(err) == blog.Internal {
		return blog.Causef(err, blog.Unavailable, "the server could not store the archive; its disk may be full")
	}
	return err
}

// stoppable ends an upload when its job is stopped.
type stoppable struct {
	ctx    context.Context
	source io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := context.Cause(s.ctx); err != nil {
		return 0, err
	}
	return s.source.Read(p)
}

// Tidy removes what crashes leave on the disk, until ctx ends. It is for servers only.
func (s *Service) Tidy(ctx context.Context) {
	for ctx.Err() == nil {
		s.sweep(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(abandonedAfter):
		}
	}
}

func (s *Service) sweep(ctx context.Context) {
	entries, err := os.ReadDir(s.folder())
	for _, entry := range entries {
		folder := filepath.Join(s.folder(), entry.Name())
		if !strings.HasPrefix(entry.Name(), folderPrefix) || s.uses(folder) {
			continue
		}
		if info, gone := entry.Info(); gone == nil && (s.config.Alone || time.Since(info.ModTime()) > abandonedAfter) {
			err = errors.Join(err, os.RemoveAll(folder))
		}
	}
	if err != nil {
		s.config.Log.WarnContext(ctx, "could not clear the folder for uploaded archives", "error", err)
	}
}

func (s *Service) uses(folder string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.held {
		if j.folder() == folder {
			return true
		}
	}
	return false
}
