package backup

import (
	"context"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
)

func (r *restore) addPost(ctx context.Context, next record) error {
	post := next.Post.post()
	stored, found, err := r.Store.Post(ctx, post.Author, post.ID)
	switch {
	case err != nil || stored.Deleted:
		return err
	case found && (post.Deleted || r.checkFiles(ctx, &stored) == nil), !r.admits(next, post.Author):
		return nil
	case post.Deleted:
		return r.Store.AddPost(ctx, &blog.Post{Author: post.Author, ID: post.ID, Media: blog.InDatabase, Deleted: true}, nil)
	}
	if err := r.Posts.Insert(ctx, post, next.Post.files); err != nil || !found {
		return r.added(next, err)
	}
	// The post was here and its files were lost. It goes on looking for them in the store that it names.
	if err := r.checkFiles(ctx, &stored); err != nil {
		return fmt.Errorf("post %s of %q is here without its files; restore with --media %s: %w", post.ID, post.Author, stored.Media, err)
	}
	return r.added(next, nil)
}

// checkFiles does not mind a post that has just been deleted.
func (r *restore) checkFiles(ctx context.Context, post *blog.Post) error {
	if _, err := r.files(ctx, post); blog.CodeOf(err) != blog.NotFound {
		return err
	}
	return nil
}
