package media

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// owners finds the posts that files belong to. It remembers the names of one author's images.
type owners struct {
	database Database
	author   blog.Login
	named    map[blog.ID]fileName
}

// find returns the post that a name leads to, which may be deleted, and the file's place in it.
func (o *owners) find(ctx context.Context, name fileName) (_ blog.Post, _ blog.FileID, found bool, _ error) {
	if !name.image.IsZero() {
		if err := o.read(ctx, name.author); err != nil {
			return blog.Post{}, name.FileID, false, err
		}
		place, isNamed := o.named[name.image]
		if !isNamed {
			return blog.Post{}, name.FileID, false, nil
		}
		name.post, name.Position = place.post, place.Position
	}
	post, found, err := o.database.Post(ctx, name.author, name.post)
	return post, name.FileID, found, err
}

func (o *owners) read(ctx context.Context, author blog.Login) error {
	if o.author == author {
		return nil
	}
	named := map[blog.ID]fileName{}
	for post, err := range blog.WalkPosts(ctx, author, o.database.Posts) {
		if err != nil {
			return err
		}
		for position := range post.Images {
			named[post.Images[position].Name] = fileName{post: post.ID, FileID: blog.FileID{Position: position}}
		}
	}
	o.author, o.named = author, named
	return nil
}
