package export

import (
	"context"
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
		*post.Images[file.Position].path(file.Rendition) = ""
	}
	post.Images = slices.DeleteFunc(post.Images, func(image Image) bool { return image.File == "" && image.Video == "" })
	return post, found && len(post.Images) > 0
}

func (w written) newestFirst(author blog.Login) (posts []blog.PostRef) {
	for id := range w {
		posts = append(posts, blog.PostRef{Author: author, ID: id})
	}
	slices.SortFunc(posts, func(a, b blog.PostRef) int { return b.ID.Compare(a.ID) })
	return posts
}

func (s *Service) writePosts(ctx context.Context, out archive, author blog.Login, albums map[blog.PostRef][]string) (written, error) {
	done := written{}
	var notes []string
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return nil, err
		}
		if post.IsGone() {
			continue
		}
		if err := blog.IgnoreNotFound(s.writePost(ctx, out, &post, albums[post.Ref()], done)); err != nil {
			return nil, err
		}
		for _, file := range done[post.ID] {
			what := "Picture"
			if file.Rendition.IsOriginal() {
				what = "The original of picture"
			} else if file.Rendition == blog.Video {
				what = "The clip of picture"
			}
			notes = append(notes, fmt.Sprintf("%s %d of post %s, dated %s, is missing from the site's storage, or damaged. The caption is %.80q.\n",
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

// writePost fetches the start of a post's pictures before it writes any, so that one that is deleted meanwhile is seldom written in part.
func (s *Service) writePost(ctx context.Context, out archive, stored *blog.Post, albums []string, done written) error {
	type picture struct {
		blog.FileID
		name    string
		content *post.Reader
	}
	var pictures []picture
	whole, held := describe(stored), 0
	for position, image := range whole.Images {
		for _, rendition := range exported {
			next := picture{FileID: blog.FileID{Position: position, Rendition: rendition}, name: *image.path(rendition)}
			if next.name == "" {
				continue
			}
			next.content = s.config.Posts.Open(ctx, stored, next.FileID).Whole()
			if held += stored.Format(next.FileID).Bytes; held <= readAhead && blog.CodeOf(next.content.Fill()) == blog.NotFound {
				return nil
			}
			pictures = append(pictures, next)
		}
	}
	var missing []blog.FileID
	for _, next := range pictures {
		err := out.addPicture(next.name, whole.PostedAt, next.content, stored.Format(next.FileID))
		if blog.IsLost(err) {
			missing = append(missing, next.FileID)
		} else if err != nil {
			return err
		}
	}
	done[stored.ID] = missing
	described, hasPictures := done.describe(stored)
	if !hasPictures {
		return nil
	}
	described.Albums = albums
	return out.addJSON(PostsFolder+described.stem()+".json", described.PostedAt, described)
}
