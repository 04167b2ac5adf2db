package post

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Mend gives a stored post the files that it has lost, and the originals that it lacks, from
// a copy of it, of which only these files are sound. It reports whether there were any.
func (s *Service) Mend(ctx context.Context, stored, copied *blog.Post, files []blog.File) (bool, error) {
	if len(stored.Images) != len(copied.Images) {
		return false, nil
	}
	damages, _ := s.check(ctx, stored)
	mended := new(*stored)
	mended.Images = slices.Clone(stored.Images)
	// An image's shown files share a store, so they move together.
	takesShown, takesOriginal := map[int]bool{}, map[int]bool{}
	for _, damage := range damages {
		switch {
		case !blog.IsLost(damage.Cause):
			return false, damage.Cause
		case damage.Rendition.IsOriginal():
			takesOriginal[damage.Position] = true
		default:
			takesShown[damage.Position] = stored.Images[damage.Position].Full.Admits(copied.Images[damage.Position].Full.Sum)
		}
	}
	for _, id := range copied.FileIDs() {
		if !id.Rendition.IsOriginal() && !slices.ContainsFunc(files, func(file blog.File) bool { return file.FileID == id }) {
			takesShown[id.Position] = false
		}
	}
	var needed []blog.File
	for _, file := range files {
		image, sound := &mended.Images[file.Position], &copied.Images[file.Position]
		switch {
		case !file.Rendition.IsOriginal() && takesShown[file.Position]:
			image.Full, image.Thumbnail, image.Large, image.Clip.Video = sound.Full, sound.Thumbnail, sound.Large, sound.Clip.Video
		case file.Rendition == blog.Original && (takesOriginal[file.Position] || !image.HasOriginal()):
			image.Original, image.Details = sound.Original, sound.Details
		case file.Rendition == blog.Motion && image.IsClip() && (takesOriginal[file.Position] || !image.Stores(blog.Motion)):
			image.Clip.Motion = sound.Clip.Motion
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
	if err := s.config.Media.Put(ctx, post, files); err != nil {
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
