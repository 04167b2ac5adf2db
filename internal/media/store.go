package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// slowestRate, in bytes a second, gives a large transfer more time.
const slowestRate = 128 << 10

// store is one site's part of one folder or bucket. It is opened on first use, for good.
type store struct {
	Location
	database Database
	timeout  time.Duration
	// create makes a missing folder. One that only old posts name may be a disk that is not mounted.
	create bool

	mu      sync.Mutex
	objects *Bucket
}

func (s *store) opened(ctx context.Context) (*Bucket, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects != nil {
		return s.objects, nil
	}
	site, err := s.database.Site(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := s.openWhole(ctx)
	if err != nil {
		return nil, err
	}
	s.objects = whole.under(site.ID)
	return s.objects, nil
}

func (s *store) openWhole(ctx context.Context) (*Bucket, error) {
	location := s.Location
	if location == ownStore {
		own := s.database.OwnStore()
		if own.Chunks != nil {
			return &Bucket{driver: chunks{own.Chunks}}, nil
		}
		location = Location{scheme: "file", path: own.Folder}
	}
	if s.create && location.isFolder() {
		if err := makeFolder(location.path); err != nil {
			return nil, err
		}
	}
	return location.open(ctx)
}

// call bounds work that moves so many bytes. It leaves the work behind when
// time is up, since a frozen network file system heeds no context.
func call[T any](ctx context.Context, s *store, bytes int, work func(context.Context, *Bucket) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout+time.Duration(bytes)*time.Second/slowestRate)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var result outcome
		var objects *Bucket
		if objects, result.err = s.opened(ctx); result.err == nil {
			result.value, result.err = work(ctx, objects)
		}
		done <- result
	}()
	var result outcome
	select {
	case result = <-done:
	case <-ctx.Done():
		result.err = ctx.Err()
	}
	if result.err != nil {
		result.err = fmt.Errorf("%s: %w", s.Location, result.err)
	}
	return result.value, result.err
}

// put writes a post's files. It tries twice, unless the first attempt took all its time.
func (s *store) put(ctx context.Context, post *blog.Post, files []blog.File) error {
	err := s.writeAll(ctx, post, files)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		err = s.writeAll(ctx, post, files)
	}
	return err
}

func (s *store) writeAll(ctx context.Context, post *blog.Post, files []blog.File) error {
	return inBatches(files, func(file blog.File) error {
		format := post.Format(file.FileID)
		return s.write(ctx, keyOf(post, file.FileID), format.ContentType, format.Bytes, file.Reader())
	})
}

// inBatches bounds the connections or open files that one post takes. It begins
// no batch after a failure, since each could take its whole time.
func inBatches[T any](items []T, do func(T) error) error {
	const batchSize = 8
	for batch := range slices.Chunk(items, batchSize) {
		var calls errgroup.Group
		for _, item := range batch {
			calls.Go(func() error { return do(item) })
		}
		if err := calls.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) write(ctx context.Context, key, contentType string, bytes int, data io.Reader) error {
	_, err := call(ctx, s, bytes, func(ctx context.Context, objects *Bucket) (any, error) {
		return nil, objects.Write(ctx, key, contentType, data)
	})
	return err
}

func (s *store) read(ctx context.Context, key string, part blog.Range) ([]byte, error) {
	return call(ctx, s, int(part.Length), func(ctx context.Context, objects *Bucket) ([]byte, error) {
		return objects.read(ctx, key, part)
	})
}

func (s *store) stat(ctx context.Context, key string) (blog.Object, error) {
	return call(ctx, s, 0, func(ctx context.Context, objects *Bucket) (blog.Object, error) {
		return objects.stat(ctx, key)
	})
}

// remove succeeds if the object, or its whole folder or bucket, is already gone.
func (s *store) remove(ctx context.Context, key string) error {
	_, err := call(ctx, s, 0, func(ctx context.Context, objects *Bucket) (any, error) {
		return nil, objects.remove(ctx, key)
	})
	if isMissing(err) {
		return nil
	}
	return err
}

func (s *store) keys(ctx context.Context) iter.Seq2[string, error] {
	// This is about what a bucket sends for a page.
	const pageBytes = listPageSize * 512
	return walk(func(at cursor) (page, error) {
		return call(ctx, s, pageBytes, func(ctx context.Context, objects *Bucket) (page, error) {
			return objects.list(ctx, at)
		})
	})
}
