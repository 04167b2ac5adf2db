package importer

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/media"
)

func (l *listing) addBucket(ctx context.Context, address *url.URL) error {
	bucket, err := l.config.OpenBucket(ctx, address.String())
	if err != nil {
		return err
	}
	root := strings.TrimSuffix(publicName(address), "/") + "/"
	var files []file
	for key, err := range bucket.Keys(ctx) {
		if err != nil {
			return err
		}
		// Consoles stand in for a folder with an empty object.
		if key != "" && !strings.HasSuffix(key, "/") {
			files = append(files, file{name: root + key, path: key, open: openObject(bucket, key)})
		}
	}
	// A mistyped prefix is no error to a bucket.
	if len(files) == 0 {
		return errors.New("there is nothing under this prefix; it must name a folder of the bucket")
	}
	return l.addTree(ctx, lastTwo(root), files)
}

func openObject(bucket *media.Bucket, key string) opener {
	return func(ctx context.Context) (content, error) {
		reader, object, err := bucket.Open(ctx, key)
		if err != nil {
			return content{}, err
		}
		return content{ReadCloser: reader, size: object.Size, modified: object.Modified}, nil
	}
}
