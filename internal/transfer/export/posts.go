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

// written says of each post in an export which of its files were missing.
type written map[blog.PostID][]blog.FileID

// describe returns a post as it was written, if it was.
func (w written) describe(stored *blog.Post) (post Post, found bool) {
	missing, found := w[stored.ID]
	post = describe(stored)
	for _, file := range missing {
		if file.Rendition == blog.Original {
			post.Images[file.Position].Original = ""
		} else {
			post.Images[file.Position].File = ""
		}
	}
	post.Images = slices.DeleteFunc(post.Images, func(image Image) bool { return image.File == "" })
	return post, found && len(post.Images) > 0
}

func (w written) newestFirst(author blog.Login) (posts []blog.PostRef) {
	for id := range w {
		posts = append(posts, blog.PostRef{Author: author, ID: id})
	}
	slices.SortFunc(posts, func(a, b blog.PostRef) int { return b.ID.Compare(a.ID) })
	return posts
}

func (s *Service) writePosts(ctx context.Context, out archive, author blog.Login) (written, error) {
	done := written{}
	var notes []string
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return nil, err
		}
		if post.Deleted {
			continue
		}
		if err := blog.IgnoreNotFound(s.writePost(ctx, out, &post, done)); err != nil {
			return nil, err
		}
		for _, file := range done[post.ID] {
			what := "Picture"
			if file.Rendition == blog.Original {
				what = "The original of picture"
			}
			notes = append(notes, fmt.Sprintf("%s %d of post %s, dated %s, is missing from the site's storage. The caption is %.80q.\n",
				what, file.Position+1, post.ID, post.ID.Time().Format(time.DateOnly), post.Caption))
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
	pictures, named := map[string][]byte{}, describe(stored).Images
	var missing []blog.FileID
	for _, file := range stored.AllFileIDs() {
		name := map[blog.Rendition]string{blog.Full: named[file.Position].File, blog.Original: named[file.Position].Original}[file.Rendition]
		if name == "" {
			continue // Thumbnails are left out.
		}
		switch data, err := s.config.Posts.File(ctx, stored, file); {
		case errors.Is(err, post.ErrMissing):
			missing = append(missing, file)
		case err != nil:
			return err
		default:
			pictures[name] = data
		}
	}
	done[stored.ID] = missing
	described, _ := done.describe(stored)
	return out.addPost(described, pictures)
}
