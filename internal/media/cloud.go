package media

import (
	"context"
	"errors"
	"io"

	"gocloud.dev/blob"

	"github.com/img2web/img2web/internal/blog"
)

// cloudBucket is the driver for a bucket that gocloud.dev reaches.
type cloudBucket struct {
	*blob.Bucket
	// isAbsent goes by the service's own error, since gocloud.dev also reports some refusals as not found.
	isAbsent func(error) bool
}

func (b cloudBucket) classify(err error) error {
	if b.isAbsent(err) {
		return absentError{err}
	}
	return err
}

func (b cloudBucket) write(ctx context.Context, key, contentType string, data io.Reader) error {
	return b.Upload(ctx, key, data, &blob.WriterOptions{ContentType: contentType})
}

func (b cloudBucket) open(ctx context.Context, key string, part blog.Range) (io.ReadCloser, blog.Object, error) {
	reader, err := b.NewRangeReader(ctx, key, part.Offset, part.Length, nil)
	if err != nil {
		return nil, blog.Object{}, b.classify(err)
	}
	return reader, blog.Object{Size: reader.Size(), Modified: reader.ModTime()}, nil
}

func (b cloudBucket) stat(ctx context.Context, key string) (blog.Object, error) {
	found, err := b.Attributes(ctx, key)
	if err != nil {
		return blog.Object{}, b.classify(err)
	}
	if found.ModTime.IsZero() {
		return blog.Object{}, errors.New("the service does not say when " + key + " was written")
	}
	return blog.Object{Size: found.Size, Modified: found.ModTime}, nil
}

func (b cloudBucket) remove(ctx context.Context, key string) error {
	return b.classify(b.Delete(ctx, key))
}

func (b cloudBucket) list(ctx context.Context, at cursor) (listed page, _ error) {
	token := blob.FirstPageToken
	if at.token != "" {
		token = []byte(at.token)
	}
	objects, next, err := b.ListPage(ctx, token, listPageSize, &blob.ListOptions{Prefix: at.prefix})
	if err != nil {
		return page{}, b.classify(err)
	}
	for _, object := range objects {
		listed.keys = append(listed.keys, object.Key)
	}
	if len(next) > 0 {
		listed.more = []cursor{{prefix: at.prefix, token: string(next)}}
	}
	return listed, nil
}
