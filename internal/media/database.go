// Package media keeps posts' bytes in folders and buckets.
package media

import (
	"context"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
)

// Database is the media of a site that keeps all bytes in its database.
type Database struct{}

// Put implements post.Media.
func (Database) Put(context.Context, *blog.Post, []blog.File) (string, error) {
	return blog.InDatabase, nil
}

// Get implements post.Media.
func (Database) Get(_ context.Context, post *blog.Post, _ blog.FileID) ([]byte, bool, error) {
	return nil, false, fmt.Errorf("no media store %s", post.Media)
}

// Delete implements post.Media.
func (Database) Delete(_ context.Context, post *blog.Post) error {
	return fmt.Errorf("no media store %s", post.Media)
}
