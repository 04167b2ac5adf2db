package backup

import (
	"context"
	"io"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// again returns a reader of a file from its start.
func again(file *io.SectionReader) io.Reader { return io.NewSectionReader(file, 0, file.Size()) }

// damages returns the files that were lost when the backup was made and, with recheck, those that have been spoilt since.
func (r *postRecord) damages(recheck bool) (damages []blog.Damage, _ error) {
	if r.Vanished {
		return nil, nil
	}
	for i, file := range r.carried() {
		if file.Lost {
			damages = append(damages, blog.Damage{Post: r.ref(), FileID: file.id, Cause: blog.ErrMissing})
			continue
		}
		if !recheck {
			continue
		}
		sum := blog.NewSummer()
		read, err := io.Copy(sum, again(r.files[i]))
		if err != nil {
			return nil, err
		}
		if read != int64(file.Bytes) || !file.Admits(sum.Checksum()) {
			damages = append(damages, blog.Damage{Post: r.ref(), FileID: file.id, Cause: blog.ErrDamaged})
		}
	}
	return damages, nil
}

func (r *postRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	stored, found, err := to.Store.Post(ctx, r.Author, r.ID)
	isMark := r.Deleted || r.Vanished
	switch {
	case err != nil:
		return false, err
	case stored.Deleted, found && (isMark || r.RepostOf != nil || r.URI != ""):
		return false, nil
	case found && to.fateOf(r.Author) != restored && to.fateOf(r.Author) != restoredButPrivate, !found && !to.admits(r):
		return false, nil
	case r.RepostOf != nil:
		return true, to.Store.AddRepost(ctx, blog.Repost{Post: *r.RepostOf, Login: r.Author, ID: r.ID})
	case isMark:
		return true, to.Store.AddPost(ctx, &blog.Post{Author: r.Author, ID: r.ID, Deleted: true, Undone: r.Undone, Origin: r.Origin}, nil)
	}
	lost := to.lost[r.ref()]
	whole, err := r.prepare(lost)
	if err != nil {
		return false, err
	}
	if found {
		return to.Posts.Mend(ctx, &stored, whole.Post, whole.Files)
	}
	if lost != nil {
		if whole, err = to.Posts.Salvage(ctx, whole.Post, whole.Files); err != nil {
			return false, err
		}
		defer whole.Close()
	}
	if len(whole.Post.Images) == 0 {
		return false, nil
	}
	return true, to.Posts.Restore(ctx, whole.Post, whole.Files)
}

// prepare returns the post with those of its files that are not lost. It holds only as much as one write can carry.
func (r *postRecord) prepare(lost []blog.FileID) (*post.Prepared, error) {
	prepared, held := &post.Prepared{Post: r.post()}, 0
	for i, carried := range r.carried() {
		if slices.Contains(lost, carried.id) {
			continue
		}
		file, image := blog.File{FileID: carried.id, Open: func() io.Reader { return again(r.files[i]) }}, &prepared.Post.Images[carried.id.Position]
		held += carried.Bytes
		if isHeld, isOlder := held <= blog.MaxPostBytes, isUndescribed(image, file.Rendition); isHeld || isOlder {
			data := make([]byte, carried.Bytes)
			if _, err := io.ReadFull(file.Reader(), data); err != nil {
				return nil, err
			}
			if isOlder {
				post.Describe(image, file.Rendition, data)
			}
			if isHeld {
				file.Data, file.Open = data, nil
			}
		}
		// An older post may have kept a second copy of an upload that is served unchanged.
		if image.Stores(file.Rendition) || slices.Contains(lost, blog.FileID{Position: file.Position, Rendition: blog.Full}) {
			prepared.Files = append(prepared.Files, file)
		}
	}
	return prepared, nil
}

// isUndescribed reports whether a file may say more than its post does.
func isUndescribed(image *blog.Image, rendition blog.Rendition) bool {
	format := image.Format(rendition)
	return !format.IsVideo() && (format.Sum.IsZero() || format.Width == 0 || rendition == blog.Full && !image.Still)
}
