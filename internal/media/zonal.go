//go:build zonal

package media

import (
	"context"
	"errors"

	"cloud.google.com/go/storage"
	"gocloud.dev/blob/gcsblob"
	"google.golang.org/api/option"
)

// openZonal opens one of Google's zonal buckets, which take writes by gRPC
// alone. Its client is so large that it is built only when asked for.
func openZonal(ctx context.Context, name string, options []option.ClientOption) (driver, error) {
	client, err := storage.NewGRPCClient(ctx, append(options, storage.WithAppendableUploads(), storage.WithGRPCBidiReads())...)
	if err != nil {
		return nil, err
	}
	bucket, err := gcsblob.OpenBucket(ctx, nil, name, &gcsblob.Options{Client: client})
	return cloudBucket{Bucket: bucket, isAbsent: func(err error) bool {
		return errors.Is(err, storage.ErrObjectNotExist) || errors.Is(err, storage.ErrBucketNotExist)
	}}, err
}
