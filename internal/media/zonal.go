//go:build zonal

package media

import (
	"context"
	"errors"
	"io"

	"cloud.google.com/go/storage"
	"golang.org/x/oauth2"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

// zonalBucket is the driver for Google's zonal buckets, which take writes by
// gRPC alone. Its client is so large that it is built only when asked for.
type zonalBucket struct{ bucket *storage.BucketHandle }

func openZonal(ctx context.Context, name, universe string, tokens oauth2.TokenSource) (driver, error) {
	credentials := option.WithoutAuthentication()
	if tokens != nil {
		credentials = option.WithTokenSource(tokens)
	}
	client, err := storage.NewGRPCClient(ctx, credentials, option.WithUniverseDomain(universe), storage.WithAppendableUploads(), storage.WithGRPCBidiReads())
	if err != nil {
		return nil, err
	}
	return zonalBucket{client.Bucket(name)}, nil
}

func (b zonalBucket) write(ctx context.Context, key, contentType string, data []byte) error {
	writer := b.bucket.Object(key).NewWriter(ctx)
	writer.ContentType, writer.FinalizeOnClose = contentType, true
	_, err := writer.Write(data)
	return zonalError(errors.Join(err, writer.Close()))
}

func (b zonalBucket) open(ctx context.Context, key string) (io.ReadCloser, Object, error) {
	reader, err := b.bucket.Object(key).NewReader(ctx)
	if err != nil {
		return nil, Object{}, zonalError(err)
	}
	return reader, Object{Size: reader.Attrs.Size, Modified: reader.Attrs.LastModified}, nil
}

func (b zonalBucket) stat(ctx context.Context, key string) (Object, error) {
	got, err := b.bucket.Object(key).Attrs(ctx)
	if err != nil {
		return Object{}, zonalError(err)
	}
	return Object{Size: got.Size, Modified: got.Updated}, nil
}

func (b zonalBucket) remove(ctx context.Context, key string) error {
	return zonalError(b.bucket.Object(key).Delete(ctx))
}

func (b zonalBucket) list(ctx context.Context, at cursor) (listed page, err error) {
	var objects []*storage.ObjectAttrs
	pages := iterator.NewPager(b.bucket.Objects(ctx, &storage.Query{Prefix: at.prefix}), listPageSize, at.token)
	if at.token, err = pages.NextPage(&objects); at.token != "" {
		listed.more = []cursor{at}
	}
	for _, object := range objects {
		listed.keys = append(listed.keys, object.Name)
	}
	return listed, zonalError(err)
}

func zonalError(err error) error {
	if errors.Is(err, storage.ErrObjectNotExist) || errors.Is(err, storage.ErrBucketNotExist) {
		return absentError{err}
	}
	return err
}
