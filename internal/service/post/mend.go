package post

import (
	"context"
	"io"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Mend gives a stored post the files that it has lost, and the originals that it lacks, from
// a whole copy of it. It reports whether there were any.
func (s *Service) Mend(ctx context.Context, stored, whole *blog.Post, files []blog.File) (bool, error) {
	if len(stored.Images) != len(whole.Images) {
		return false, nil
	}
	damages, _ := s.check(ctx, stored)
	mended := new(*stored)
	mended.Images = slices.Clone(stored.Images)
	// An image's shown files share a store, so they move together.
	isShownLost, isOriginalLost := map[int]bool{}, map[int]bool{}
	for _, damage := range damages {
		switch {
		case !blog.IsLost(damage.Cause):
			return false, damage.Cause
		case damage.Rendition == blog.Original:
			isOriginalLost[damage.Position] = true
		default:
			isShownLost[damage.Position] = true
		}
	}
	var needed []blog.File
	for _, file := range files {
		image, sound := &mended.Images[file.Position], &whole.Images[file.Position]
		switch {
		case file.Rendition != blog.Original && isShownLost[file.Position]:
			image.Full, image.Thumbnail, image.Large = sound.Full, sound.Thumbnail, sound.Large
		case file.Rendition == blog.Original && (isOriginalLost[file.Position] || !image.HasOriginal()):
			image.Original, image.Details = sound.Original, sound.Details
		default:
			continue
		}
		needed = append(needed, file)
	}
	if needed == nil {
		return false, nil
	}
	return true, s.replaceFiles(ctx, mended, needed, 0)
}

// replaceFiles stores more files of a stored post, and then its images, which describe them.
func (s *Service) replaceFiles(ctx context.Context, post *blog.Post, files []blog.File, addedBytes int64) error {
	ctx = context.WithoutCancel(ctx)
	if err := s.WithRoom(ctx, post.Author, func() error { return s.config.Media.Put(ctx, post, files) }); err != nil {
		return err
	}
	change := changeOf(post)
	change.Bytes = addedBytes
	edit := func(ctx context.Context) error {
		return s.config.Store.EditPost(ctx, post.Author, post.ID, blog.Edit{Images: post.Images})
	}
	if err := changes.Write(ctx, s.config.Notices, edit, change); err != nil {
		return err
	}
	s.freeIfDeleted(ctx, post)
	return nil
}

// Salvage makes what it can of a post of which only some files are sound. A picture is made
// again from the best file that it has left, and dropped if it has none. The result may have no images.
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
			return nil, err
		}
	}
	return salvaged, nil
}

func (s *Service) salvageImage(ctx context.Context, to *Prepared, image blog.Image, left map[blog.Rendition]blog.File) error {
	has := func(rendition blog.Rendition) bool { return left[rendition].Rendition != "" }
	if !has(blog.Original) && (!image.IsUnchanged() || !has(blog.Full)) {
		image.Original = blog.Format{}
	}
	if !has(blog.Large) {
		image.Large = blog.Format{}
	}
	if !has(blog.Full) || !has(blog.Thumbnail) {
		sources := []blog.Rendition{blog.Full, blog.Original, blog.Large, blog.Thumbnail}
		best := slices.IndexFunc(sources, has)
		if best < 0 {
			return nil
		}
		data, err := io.ReadAll(left[sources[best]].Reader())
		if err != nil {
			return err
		}
		photo, err := s.config.Photos.Process(ctx, data)
		if isRefusal(err) {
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
