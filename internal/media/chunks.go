package media

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	contract "github.com/img2web/img2web/internal/store"
)

// chunks is the driver for files that the database keeps in partitions of their own.
type chunks struct{ contract.Chunks }

func absentChunks(key string) error { return absentError{fmt.Errorf("there is no file %s", key)} }

func (c chunks) write(ctx context.Context, key, _ string, data io.Reader) error {
	return c.WriteObject(ctx, key, data)
}

// open reads only parts, since the site knows the size of every file that it wants.
func (c chunks) open(ctx context.Context, key string, part blog.Range) (io.ReadCloser, blog.Object, error) {
	data, err := c.ReadObject(ctx, key, part)
	if err != nil {
		return nil, blog.Object{}, err
	}
	if len(data) == 0 {
		return nil, blog.Object{}, absentChunks(key)
	}
	return io.NopCloser(bytes.NewReader(data)), blog.Object{Size: -1}, nil
}

func (c chunks) stat(ctx context.Context, key string) (blog.Object, error) {
	object, found, err := c.Object(ctx, key)
	if err != nil {
		return object, err
	}
	if !found {
		return object, absentChunks(key)
	}
	return object, nil
}

func (c chunks) remove(ctx context.Context, key string) error { return c.RemoveObject(ctx, key) }

func (c chunks) list(ctx context.Context, at cursor) (listed page, _ error) {
	keys, err := c.ObjectKeys(ctx, at.token, listPageSize)
	for _, key := range keys {
		if strings.HasPrefix(key, at.prefix) {
			listed.keys = append(listed.keys, key)
		}
	}
	if len(keys) == listPageSize {
		listed.more = []cursor{{prefix: at.prefix, token: keys[len(keys)-1]}}
	}
	return listed, err
}
