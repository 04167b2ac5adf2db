package importer

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"gocloud.dev/blob"
)

func (l *listing) addBucket(ctx context.Context, address *url.URL) error {
	bucket, err := l.config.OpenBucket(ctx, address.String())
	if err != nil {
		return err
	}
	l.opened = append(l.opened, bucket)
	root := strings.TrimSuffix(publicName(address), "/") + "/"
	var files []file
	objects, failure := bucket.List(nil).All(ctx)
	for object := range objects {
		// Consoles stand in for a folder with an empty object.
		if object.Key != "" && !strings.HasSuffix(object.Key, "/") {
			files = append(files, file{name: root + object.Key, path: object.Key, open: openObject(bucket, object.Key)})
		}
	}
	if err := failure(); err != nil {
		return err
	}
	// A mistyped prefix is no error to a bucket.
	if len(files) == 0 {
		return errors.New("there is nothing under this prefix; it must name a folder of the bucket")
	}
	return l.addTree(ctx, files)
}

func openObject(bucket *blob.Bucket, key string) opener {
	return func(ctx context.Context) (content, error) {
		object, err := bucket.NewReader(ctx, key, nil)
		if err != nil {
			return content{}, err
		}
		return content{ReadCloser: object, size: object.Size(), modified: object.ModTime()}, nil
	}
}
