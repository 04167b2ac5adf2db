package post

import (
	"context"
	"errors"
	"image"

	"github.com/img2web/img2web/internal/blog"
)

// ErrNoSize is the cause when a size is not there and cannot be made now. The image's Full may still be had.
var ErrNoSize = errors.New("the size cannot be made")

// likelyBytes is the length of a file or, of a size that is made on demand, a fair guess.
func likelyBytes(post *blog.Post, file blog.FileID) int64 {
	const pixelsPerByte = 4
	shown := &post.Images[file.Position]
	if bytes := shown.Format(file.Rendition).Bytes; bytes > 0 {
		return int64(bytes)
	}
	size, _ := shown.Size(file.Rendition)
	return int64(size.Width * size.Height / pixelsPerByte)
}

// size returns one that is made when it is first asked for, and then kept. It is made again if it is lost.
func (s *Service) size(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	made, err, _ := s.making.Do(post.Path(file), func() (any, error) {
		// Others may be waiting for it, and the next request would only begin again.
		ctx := context.WithoutCancel(ctx)
		kept, err := s.config.Media.KeptSize(ctx, post, file)
		if kept != nil {
			return kept, nil
		}
		if err != nil {
			return nil, err
		}
		return s.makeSize(ctx, post, file)
	})
	if blog.IgnoreNotFound(err) != nil {
		s.config.Log.WarnContext(ctx, "could not make a size", "path", post.Path(file), "error", err)
		return nil, blog.Outage("the image store", ErrNoSize)
	}
	data, _ := made.([]byte)
	return data, err
}

func (s *Service) makeSize(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	shown := &post.Images[file.Position]
	size, _ := shown.Size(file.Rendition)
	source := blog.FileID{Position: file.Position, Rendition: shown.SourceOf(file.Rendition)}
	leave, err := s.sizing.Enter(ctx, likelyBytes(post, source))
	if err != nil {
		return nil, err
	}
	defer leave()
	data, err := s.soundFile(ctx, post, source)
	if err != nil {
		return nil, err
	}
	resize := s.config.Photos.Resize
	if file.Rendition == blog.Portable {
		resize = s.config.Photos.Flatten
	}
	made, err := resize(ctx, data, image.Pt(size.Width, size.Height))
	if err != nil {
		return nil, err
	}
	if err := s.config.Media.KeepSize(ctx, post, file, made.Data); err != nil {
		s.config.Log.WarnContext(ctx, "could not keep a size, so it will be made again", "path", post.Path(file), "error", err)
	}
	if s.isDeleted(ctx, post) {
		s.config.Work.Emit(ctx, deletionOf(post))
		return nil, errNoPost
	}
	return made.Data, nil
}
