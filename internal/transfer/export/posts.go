package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// written says of each post in an export which of its pictures were missing.
type written map[blog.PostID][]int

// describe returns a post as it was written, if it was.
func (w written) describe(stored *blog.Post) (post Post, found bool) {
	missing, found := w[stored.ID]
	post = describe(stored)
	for _, position := range slices.Backward(missing) {
		post.Images = slices.Delete(post.Images, position, position+1)
	}
	return post, found && len(post.Images) > 0
}

func (s *Service) writePosts(ctx context.Context, out archive, author blog.Login) (written, error) {
	done := written{}
	var notes []string
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err == nil && !post.Deleted {
			err = s.writePost(ctx, out, &post, done)
		}
		// NotFound is a post that was deleted after its row was read.
		if err != nil && blog.CodeOf(err) != blog.NotFound {
			return nil, err
		}
		for _, position := range done[post.ID] {
			notes = append(notes, fmt.Sprintf("Picture %d of post %s, dated %s, is missing from the site's storage. The caption is %.80q.\n",
				position+1, post.ID, post.ID.Time().Format(time.DateOnly), post.Caption))
		}
	}
	if notes == nil {
		return done, nil
	}
	file, err := out.create(MissingFile, out.begun)
	if err == nil {
		_, err = io.WriteString(file, strings.Join(notes, ""))
	}
	return done, err
}

// writePost reads all of a post's pictures first, so that one that is deleted meanwhile is not written in part.
func (s *Service) writePost(ctx context.Context, out archive, stored *blog.Post, done written) error {
	var pictures [][]byte
	var missing []int
	for position := range stored.Images {
		switch data, err := s.config.Posts.File(ctx, stored, blog.FileID{Position: position, Rendition: blog.Full}); {
		case errors.Is(err, post.ErrMissing):
			missing = append(missing, position)
		case err != nil:
			return err
		default:
			pictures = append(pictures, data)
		}
	}
	done[stored.ID] = missing
	if described, found := done.describe(stored); found {
		return out.addPost(described, pictures)
	}
	return nil
}
