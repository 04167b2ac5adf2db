package media

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

// Place implements post.Media. It leaves the files of a failed attempt to its caller
// and to Sweep, since it cannot tell them from those of an earlier attempt that succeeded.
func (s *Stores) Place(ctx context.Context, post *blog.Post, files []blog.File, publish func(carried []blog.File) error) error {
	forDatabase, err := s.putOutside(ctx, post, files)
	if err != nil {
		return err
	}
	carried, ahead := forDatabase, []blog.File(nil)
	if s.partitions == nil {
		// Originals would only slow the embedded database, since a folder is beside it.
		ahead, carried = splitOriginals(forDatabase)
	}
	bytes, fits := 0, true
	for _, file := range carried {
		bytes += len(file.Data)
		fits = fits && file.Open == nil && bytes <= blog.MaxPostBytes
	}
	if fits && bytes > 0 && s.partitions != nil {
		release, err := s.partitions.reserve(ctx, post.Author, int64(bytes))
		if err != nil {
			return err
		}
		if fits = release != nil; fits {
			defer release()
		}
	}
	if !fits {
		carried, ahead = nil, forDatabase
	}
	if err := s.putOwn(ctx, post, ahead); err != nil {
		return err
	}
	setMedia(post, carried, blog.InDatabase)
	return publish(carried)
}

// Put implements post.Media.
func (s *Stores) Put(ctx context.Context, post *blog.Post, files []blog.File) error {
	forDatabase, err := s.putOutside(ctx, post, files)
	if err != nil {
		return err
	}
	return s.putOwn(ctx, post, forDatabase)
}

func (s *Stores) putOwn(ctx context.Context, post *blog.Post, files []blog.File) error {
	setMedia(post, files, blog.InOwnStore)
	return outage(s.own.put(ctx, post, files))
}

// putOutside writes the files that go to a folder or a bucket, and returns the rest.
func (s *Stores) putOutside(ctx context.Context, post *blog.Post, files []blog.File) ([]blog.File, error) {
	originals, shown := splitOriginals(files)
	shown, err := s.putAt(ctx, s.primary, post, shown)
	if err != nil {
		return nil, err
	}
	originals, err = s.putAt(ctx, s.originals, post, originals)
	return append(shown, originals...), err
}

// putAt writes files to a store or to the fallback. If that is the database, it returns them instead.
func (s *Stores) putAt(ctx context.Context, first *target, post *blog.Post, files []blog.File) ([]blog.File, error) {
	if len(files) == 0 {
		return nil, nil
	}
	var failures []error
	for _, target := range s.byPreference(first) {
		if target.isDatabase() {
			return files, nil
		}
		err := target.put(ctx, post, files)
		if err == nil {
			setMedia(post, files, target.String())
			return nil, nil
		}
		if ctx.Err() != nil {
			return nil, outage(err)
		}
		target.record(ctx, 0, err)
		failures = append(failures, blog.MediaError{Media: target.String(), Err: err})
	}
	return nil, outage(errors.Join(failures...))
}

func splitOriginals(files []blog.File) (originals, others []blog.File) {
	for _, file := range files {
		if file.Rendition.IsOriginal() {
			originals = append(originals, file)
		} else {
			others = append(others, file)
		}
	}
	return originals, others
}

func setMedia(post *blog.Post, files []blog.File, media string) {
	for _, file := range files {
		if image := &post.Images[file.Position]; file.Rendition.IsOriginal() {
			image.OriginalMedia = media
		} else {
			image.Media = media
		}
	}
}
