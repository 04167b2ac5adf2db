package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Posts holds posts and their bytes.
type Posts interface {
	// AddPost stores a post and those of its files that are blog.InDatabase in one atomic write. Repeating it
	// undoes neither an edit nor a deletion. A Deleted post, which must have an
	// id that is not stored, leaves only its mark.
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	// Post also finds the remains of a deleted post.
	Post(ctx context.Context, author blog.Login, id blog.PostID) (post blog.Post, found bool, err error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	// Inventory sums up an author's posts. It reads only the newer ones, unless an older one has changed.
	Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error)
	// EditPost changes a stored post, unless it is deleted, and wins over the edit before it whatever
	// the clocks say. Alts, if given, has one text an image.
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	// WidenPost gives a stored post its Widened visibility. It loses to an edit that is made meanwhile.
	WidenPost(ctx context.Context, author blog.Login, id blog.PostID, asked blog.Visibility) error
	// ReleasePost clears Held, if the post's visibility and EditedAt are still as given. It loses to an edit that is made meanwhile.
	ReleasePost(ctx context.Context, post *blog.Post) error
	// DeletePost empties and marks a stored post, and removes its files.
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	// UndoPost is DeletePost that also marks the remains as Undone.
	UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error
	// DescribePost gives a post from before there were checksums its Images. It loses to any edit of them.
	DescribePost(ctx context.Context, post *blog.Post) error
	// OldestTrashed returns the post that has been in anyone's trash the longest. A database
	// that is not on the server's own disk keeps no such order, and finds none.
	OldestTrashed(ctx context.Context) (post blog.PostRef, found bool, err error)
	// File reads a part of a file that AddPost stored. It returns less if the file ends sooner, and nothing if it is missing.
	File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error)
}
