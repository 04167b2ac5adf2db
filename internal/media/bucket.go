package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// listPageSize is the most keys that S3, and the servers that imitate it, give in one answer.
const listPageSize = 1000

// driver is a whole folder or bucket. Its error for an absent object, folder
// or bucket is an absentError, and a refusal never is.
type driver interface {
	// write returns once the object is durable.
	write(ctx context.Context, key, contentType string, data io.Reader) error
	// open reads up to part.Length bytes or, if that is negative, to the end. It may not know the size of an object that it reads a part of.
	open(ctx context.Context, key string, part blog.Range) (io.ReadCloser, blog.Object, error)
	stat(ctx context.Context, key string) (blog.Object, error)
	remove(ctx context.Context, key string) error
	list(ctx context.Context, at cursor) (page, error)
}

// cursor is a place in the list of keys under a prefix, which is empty or ends in a slash.
type cursor struct{ prefix, token string }

// page is some keys, and where there are more: a bucket's next page, or a folder's subfolders.
type page struct {
	keys []string
	more []cursor
}

// Bucket is a folder, or the part of a bucket under a prefix. Keys are relative to it.
type Bucket struct {
	driver driver
	prefix string
}

// OpenBucket opens a file://, s3:// or gs:// URL.
func OpenBucket(ctx context.Context, rawURL string) (*Bucket, error) {
	location, err := ParseLocation(rawURL)
	if err != nil {
		return nil, err
	}
	return location.open(ctx)
}

func (l Location) open(ctx context.Context) (*Bucket, error) {
	// The clients go on renewing their credentials under this context.
	ctx = context.WithoutCancel(ctx)
	var bucket Bucket
	var err error
	switch l.scheme {
	case "file":
		bucket.driver, err = openFolder(l.path)
	case "s3":
		bucket.prefix = l.prefix()
		bucket.driver, err = openS3(ctx, l.bucket, newParameters(l.query))
	case "gs":
		bucket.prefix = gcsEscapes.Replace(l.prefix())
		bucket.driver, err = openGCS(ctx, l.bucket, newParameters(l.query))
	default:
		err = errors.New("the database is not a folder or a bucket")
	}
	if err != nil {
		return nil, err
	}
	return &bucket, nil
}

func (b *Bucket) under(folder string) *Bucket {
	return &Bucket{driver: b.driver, prefix: b.prefix + folder + "/"}
}

// Write stores an object, and returns once it is durable.
func (b *Bucket) Write(ctx context.Context, key, contentType string, data io.Reader) error {
	return b.driver.write(ctx, b.prefix+key, contentType, data)
}

// Open starts reading an object, and describes it.
func (b *Bucket) Open(ctx context.Context, key string) (io.ReadCloser, blog.Object, error) {
	return b.driver.open(ctx, b.prefix+key, blog.Range{Length: -1})
}

// read returns less than part if the object ends sooner.
func (b *Bucket) read(ctx context.Context, key string, part blog.Range) ([]byte, error) {
	reader, _, err := b.driver.open(ctx, b.prefix+key, part)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	// With room for one more read, the buffer never grows.
	data := bytes.NewBuffer(make([]byte, 0, part.Length+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(reader, part.Length))
	return data.Bytes(), err
}

func (b *Bucket) stat(ctx context.Context, key string) (blog.Object, error) {
	return b.driver.stat(ctx, b.prefix+key)
}

func (b *Bucket) remove(ctx context.Context, key string) error {
	return b.driver.remove(ctx, b.prefix+key)
}

// Keys yields every object's key, or else one error.
func (b *Bucket) Keys(ctx context.Context) iter.Seq2[string, error] {
	return walk(func(at cursor) (page, error) { return b.list(ctx, at) })
}

func (b *Bucket) list(ctx context.Context, at cursor) (page, error) {
	at.prefix = b.prefix + at.prefix
	listed, err := b.driver.list(ctx, at)
	for i, key := range listed.keys {
		listed.keys[i] = strings.TrimPrefix(key, b.prefix)
	}
	for i, next := range listed.more {
		listed.more[i].prefix = strings.TrimPrefix(next.prefix, b.prefix)
	}
	return listed, err
}

// walk yields the keys of the first page, and of every page that follows from it.
func walk(list func(cursor) (page, error)) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for pending := []cursor{{}}; len(pending) > 0; {
			listed, err := list(pending[0])
			if err != nil {
				yield("", err)
				return
			}
			for _, key := range listed.keys {
				if !yield(key, nil) {
					return
				}
			}
			pending = append(pending[1:], listed.more...)
		}
	}
}

// absentError says that there is no such object, folder or bucket. fs.ErrNotExist
// would not do: a client also gives that for a missing file of credentials.
type absentError struct{ error }

func (e absentError) Unwrap() error { return e.error }

func isMissing(err error) bool { return errors.As(err, new(absentError)) }
