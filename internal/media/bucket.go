package media

import (
	"context"
	"errors"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/gcsblob" // gs://
	_ "gocloud.dev/blob/s3blob"  // s3://
)

// OpenBucket opens a file://, s3:// or gs:// URL. A path after the bucket's
// name is a folder within it, to which keys are then relative.
func OpenBucket(ctx context.Context, rawURL string) (*blob.Bucket, error) {
	location, err := ParseLocation(rawURL)
	if err != nil {
		return nil, err
	}
	return location.open(ctx)
}

func (l Location) open(ctx context.Context) (*blob.Bucket, error) {
	switch {
	case l.isDatabase():
		return nil, errors.New("the database is not a folder or a bucket")
	case l.isFolder():
		// The system's temporary folder may be on another disk, which a rename cannot cross.
		return fileblob.OpenBucket(l.path, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite, DirFileMode: folderMode})
	}
	query := l.query
	if l.scheme == "s3" {
		// Or the SDK prints a line for each object that comes without a checksum. A value in the URL comes first, and wins.
		query += "&response_checksum_validation=when_required"
	}
	// Google's client goes on renewing its credentials under this context.
	bucket, err := blob.OpenBucket(context.WithoutCancel(ctx), l.scheme+"://"+l.bucket+"?"+query)
	if err != nil || l.path == "" {
		return bucket, err
	}
	return blob.PrefixedBucket(bucket, l.path+"/"), nil
}
