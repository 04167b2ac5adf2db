package media

import (
	"context"

	"gocloud.dev/blob"
)

const (
	listPageSize = 5000
	// listPageBytes is about what a bucket sends for a page.
	listPageBytes = listPageSize * 512
)

// walk visits every object, an author at a time: for each page, fileblob reads
// all that precedes it under the prefix again.
func (s *shelf) walk(ctx context.Context, visit func(*blob.ListObject) error) error {
	return s.list(ctx, blob.ListOptions{Delimiter: "/"}, func(entry *blob.ListObject) error {
		if entry.IsDir {
			return s.list(ctx, blob.ListOptions{Prefix: entry.Key}, visit)
		}
		return visit(entry)
	})
}

func (s *shelf) list(ctx context.Context, options blob.ListOptions, visit func(*blob.ListObject) error) error {
	type page struct {
		objects []*blob.ListObject
		next    []byte
	}
	for token := blob.FirstPageToken; len(token) > 0; {
		listed, err := call(ctx, s, listPageBytes, func(ctx context.Context, objects *blob.Bucket) (p page, err error) {
			p.objects, p.next, err = objects.ListPage(ctx, token, listPageSize, &options)
			return p, err
		})
		if err != nil {
			return err
		}
		for _, object := range listed.objects {
			if err := visit(object); err != nil {
				return err
			}
		}
		token = listed.next
	}
	return nil
}
