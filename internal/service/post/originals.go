package post

import (
	"cmp"
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/service/visibility"
)

// GetForOriginal returns a post that has such a file as it was sent, to its author alone.
// Anyone else, an admin too, cannot tell whether there is one.
func (s *Service) GetForOriginal(ctx context.Context, viewer blog.User, author blog.Login, id blog.PostID, file blog.FileID) (*blog.Post, error) {
	seen, err := s.get(ctx, author, id, func(author blog.User, post *blog.Post) (bool, error) {
		return visibility.Owns(viewer, author) && !post.InTrash(), nil
	})
	if err != nil {
		return nil, err
	}
	if file.Position < 0 || file.Position >= len(seen.Images) || seen.Format(file).Bytes == 0 {
		return nil, blog.Errorf(blog.NotFound, "no original of this picture was kept")
	}
	return seen.Post, nil
}

// AddOriginals gives a post the uploads that it was made from, where it lacks them. There is
// one for each image, which is nil if it is not at hand. It reports whether it added any.
func (s *Service) AddOriginals(ctx context.Context, ref blog.PostRef, uploads [][]byte) (bool, error) {
	if s.config.DropsOriginals {
		return false, nil
	}
	stored, err := s.stored(ctx, ref.Author, ref.ID)
	if err != nil {
		return false, blog.IgnoreNotFound(err)
	}
	var lacking []int
	for position := range stored.Images {
		if len(uploads) == len(stored.Images) && !stored.Images[position].HasOriginal() && isPicture(uploads[position]) {
			lacking = append(lacking, position)
		}
	}
	if lacking == nil {
		return false, nil
	}
	_, described := s.check(ctx, stored)
	post := new(*cmp.Or(described, stored))
	post.Images = slices.Clone(post.Images)
	var files []blog.File
	for _, position := range lacking {
		image := &post.Images[position]
		if Describe(image, blog.Original, uploads[position]); image.Stores(blog.Original) {
			files = append(files, blog.File{FileID: blog.FileID{Position: position, Rendition: blog.Original}, Data: uploads[position]})
		}
	}
	added := need{author: post.Author, bytes: int64(post.QuotaBytes() - stored.QuotaBytes()), isImport: true}
	return true, s.withinQuota(ctx, added, func() error { return s.replaceFiles(ctx, post, files, added.bytes) })
}

func isPicture(file []byte) bool {
	_, err := photo.Describe(file)
	return err == nil
}
