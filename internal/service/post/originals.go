package post

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// GetForOriginal returns a post whose image at position has an original, to its author alone.
// Anyone else, an admin too, cannot tell whether there is one.
func (s *Service) GetForOriginal(ctx context.Context, viewer blog.User, author blog.Login, id blog.PostID, position int) (*blog.Post, error) {
	seen, err := s.get(ctx, author, id, func(author blog.User, _ *blog.Post) (bool, error) {
		return author.Login == viewer.Login && author.IsActive(), nil
	})
	if err != nil {
		return nil, err
	}
	if !seen.HasOriginal(position) {
		return nil, blog.Errorf(blog.NotFound, "no original of this picture was kept")
	}
	return seen.Post, nil
}

// addOriginals adds the uploads themselves to a prepared post, if the site keeps them.
func (s *Service) addOriginals(prepared *Prepared, uploads [][]byte) (err error) {
	if prepared.Post.Originals, err = s.config.Media.DescribeOriginals(uploads); prepared.Post.Originals != nil {
		for position, upload := range uploads {
			prepared.Files = append(prepared.Files, blog.File{FileID: blog.FileID{Position: position, Rendition: blog.Original}, Data: upload})
		}
	}
	return err
}

// putOriginals stores any originals among a post's files, and returns the other files.
func (s *Service) putOriginals(ctx context.Context, post *blog.Post, files []blog.File) (rest []blog.File, err error) {
	first := slices.IndexFunc(files, func(file blog.File) bool { return file.Rendition == blog.Original })
	if first < 0 {
		return files, nil
	}
	post.Originals.Media, err = s.config.Media.PutOriginals(ctx, post, files[first:])
	return files[:first], err
}
