package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Imports holds how each user's latest import stands. A backup leaves it out, as no import survives a move.
type Imports interface {
	// Import returns the zero Import for a user who has none.
	Import(ctx context.Context, login blog.Login) (blog.Import, error)
	// ReplaceImport reports false unless the stored import's Job is oldJob.
	ReplaceImport(ctx context.Context, latest blog.Import, oldJob int64) (bool, error)
}
