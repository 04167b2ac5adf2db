package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"

	"github.com/img2web/img2web/internal/blog"
)

// slowestRate, in bytes a second, gives a large transfer more time.
const slowestRate = 128 << 10

// shelf is one site's part of one folder or bucket. It is opened on first use, for good.
type shelf struct {
	Location
	database Database
	patience time.Duration
	// create makes a missing folder. One that only old posts name may be a disk that is not mounted.
	create bool

	mu      sync.Mutex
	objects *blob.Bucket
}

func (s *shelf) opened(ctx context.Context) (*blob.Bucket, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects != nil {
		return s.objects, nil
	}
	site, err := s.database.Site(ctx)
	if err == nil && s.create && s.isFolder() {
		err = makeFolder(s.path)
	}
	if err != nil {
		return nil, err
	}
	whole, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	s.objects = blob.PrefixedBucket(whole, site.ID+"/")
	return s.objects, nil
}

// call bounds work that moves so many bytes. It leaves the work behind when
// time is up, since a frozen network file system heeds no context.
func call[T any](ctx context.Context, s *shelf, bytes int, work func(context.Context, *blob.Bucket) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience+time.Duration(bytes)*time.Second/slowestRate)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var result outcome
		var objects *blob.Bucket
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

// write returns once the object is durable.
func (s *shelf) write(ctx context.Context, key, contentType string, data []byte) error {
	_, err := call(ctx, s, len(data), func(ctx context.Context, objects *blob.Bucket) (any, error) {
		if s.isFolder() {
			return nil, writeFile(ctx, objects, s.path, key, data)
		}
		return nil, objects.WriteAll(ctx, key, data, &blob.WriterOptions{ContentType: contentType})
	})
	return err
}

// read allocates the object's size once, where ReadAll would take twice that.
func (s *shelf) read(ctx context.Context, key string, bytes int) ([]byte, error) {
	return call(ctx, s, bytes, func(ctx context.Context, objects *blob.Bucket) ([]byte, error) {
		reader, err := objects.NewReader(ctx, key, nil)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		if reader.Size() < 0 || reader.Size() > blog.MaxPostBytes {
			return nil, fmt.Errorf("%s has an impossible size, %d bytes", key, reader.Size())
		}
		data := make([]byte, reader.Size())
		_, err = io.ReadFull(reader, data)
		return data, err
	})
}

func (s *shelf) modified(ctx context.Context, key string) (time.Time, error) {
	return call(ctx, s, 0, func(ctx context.Context, objects *blob.Bucket) (time.Time, error) {
		attributes, err := objects.Attributes(ctx, key)
		if err != nil {
			return time.Time{}, err
		}
		return attributes.ModTime, nil
	})
}

// remove succeeds if the object, or its whole folder or bucket, is already gone.
func (s *shelf) remove(ctx context.Context, key string) error {
	_, err := call(ctx, s, 0, func(ctx context.Context, objects *blob.Bucket) (any, error) {
		return nil, objects.Delete(ctx, key)
	})
	if isMissing(err) {
		return nil
	}
	return err
}

func isMissing(err error) bool {
	return gcerrors.Code(err) == gcerrors.NotFound || errors.Is(err, fs.ErrNotExist)
}
