package post

import (
	"context"
	"io"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
)

// Salvage makes what it can of a post of which only some files are sound. A picture is made
// again from the best file that it has left, and dropped if it has none. The result may have no images, and must be closed.
func (s *Service) Salvage(ctx context.Context, hurt *blog.Post, sound []blog.File) (*Prepared, error) {
	salvaged := &Prepared{Post: new(*hurt)}
	salvaged.Post.Images = nil
	for position, image := range hurt.Images {
		left := map[blog.Rendition]blog.File{}
		for _, file := range sound {
			if file.Position == position {
				left[file.Rendition] = file
			}
		}
		if err := s.salvageImage(ctx, salvaged, image, left); err != nil {
			salvaged.Close()
			return nil, err
		}
	}
	return salvaged, nil
}

func (s *Service) salvageImage(ctx context.Context, to *Prepared, image blog.Image, left map[blog.Rendition]blog.File) error {
	has := func(rendition blog.Rendition) bool { return left[rendition].Rendition != "" }
	if err := s.salvageClip(ctx, to, &image, left); err != nil {
		return err
	}
	if !has(blog.Original) && (!image.IsUnchanged() || !has(blog.Full)) {
		image.Original = blog.Format{}
	}
	if !has(blog.Large) {
		image.Large = blog.Format{}
	}
	if !has(blog.Full) || !has(blog.Thumbnail) {
		sources := []blog.Rendition{blog.Full, blog.Original, blog.Large, blog.Thumbnail}
		best := slices.IndexFunc(sources, func(source blog.Rendition) bool { return has(source) && !image.Format(source).IsVideo() })
		if best < 0 {
			return nil
		}
		data, err := io.ReadAll(left[sources[best]].Reader())
		if err != nil {
			return err
		}
		photo, err := s.config.Photos.Process(ctx, data)
		if IsRefusal(err) {
			return nil
		}
		if err != nil {
			return err
		}
		for rendition, made := range map[blog.Rendition]blog.Encoded{blog.Full: photo.Full, blog.Thumbnail: photo.Thumbnail} {
			if !has(rendition) {
				*image.Format(rendition), left[rendition] = formatOf(made), blog.File{FileID: blog.FileID{Rendition: rendition}, Data: made.Data}
			}
		}
	}
	for _, file := range left {
		if file.Position = len(to.Post.Images); image.Stores(file.Rendition) {
			to.Files = append(to.Files, file)
		}
	}
	to.Post.Images = append(to.Post.Images, image)
	return nil
}

// salvageClip adds to left what can be made again from any of a clip's videos. Without one, the image no longer moves.
func (s *Service) salvageClip(ctx context.Context, to *Prepared, image *blog.Image, left map[blog.Rendition]blog.File) error {
	has := func(rendition blog.Rendition) bool { return left[rendition].Rendition != "" }
	sources := []blog.Rendition{blog.Video, blog.Motion, blog.Original}
	best := slices.IndexFunc(sources, func(source blog.Rendition) bool { return has(source) && image.Format(source).IsVideo() })
	lacksPoster := !has(blog.Full) && !has(blog.Thumbnail)
	if best >= 0 && (!has(blog.Video) || lacksPoster) {
		again := &Prepared{Post: &blog.Post{}}
		file, err := s.spool(again, left[sources[best]].Reader())
		if err == nil {
			err = s.developClip(clip.InBackground(ctx), again, sent{clip: file}, false)
		}
		to.scratch = append(to.scratch, again.scratch...)
		switch {
		case IsRefusal(err):
			again.Files = nil
		case err != nil:
			return err
		}
		for _, made := range again.Files {
			if !has(made.Rendition) && (made.Rendition == blog.Video || image.IsPoster()) {
				*image.Format(made.Rendition), left[made.Rendition] = again.Post.Format(made.FileID), made
			}
		}
	}
	if !has(blog.Motion) {
		image.Clip.Motion = blog.Format{}
	}
	if !has(blog.Video) {
		image.Clip = blog.Clip{}
	}
	return nil
}
