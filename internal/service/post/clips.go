package post

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/photo"
)

// sent is one item of a draft.
type sent struct {
	still []byte
	clip  *clip.File
	// withMotion looks for a clip within the still. isQuick puts transcoding off.
	withMotion, isQuick bool
}

var errUnknownFormat = blog.Errorf(blog.UnsupportedFormat,
	"the file is not an image or a clip in a known format; send JPEG, PNG, GIF, WebP, HEIC, AVIF, BMP or TIFF, or MP4, MOV or WebM")

// developAny adds a picture, a clip, or a Live Photo.
func (s *Service) developAny(ctx context.Context, to *Prepared, item sent) (err error) {
	switch {
	case item.clip != nil:
		return s.developClip(ctx, to, item, !s.config.DropsOriginals)
	case clip.Recognize(item.still):
		if item.clip, err = s.spool(to, bytes.NewReader(item.still)); err != nil {
			return err
		}
		item.still = nil
		return s.developClip(ctx, to, item, !s.config.DropsOriginals)
	case s.config.Clips.IsOn() && len(item.still) > 0 && !photo.Recognize(item.still) && photo.UnsupportedFormat(item.still) == "":
		return errUnknownFormat
	case item.withMotion && clip.Embedded(item.still) != nil:
		if item.clip, err = s.spool(to, bytes.NewReader(clip.Embedded(item.still))); err != nil {
			return err
		}
		// It lasts only seconds, and is in the still's original.
		item.isQuick = false
		return s.developClip(ctx, to, item, false)
	}
	return s.develop(ctx, to, item.still, !s.config.DropsOriginals)
}

func (s *Service) spool(to *Prepared, content io.Reader) (*clip.File, error) {
	file, err := s.config.Clips.Spool(content)
	if err != nil {
		return nil, err
	}
	to.scratch = append(to.scratch, file)
	return file, nil
}

// developClip adds a clip, with the item's still or else a poster.
func (s *Service) developClip(ctx context.Context, to *Prepared, item sent, keepsOriginal bool) error {
	source, err := s.config.Clips.Inspect(ctx, item.clip)
	if err != nil {
		return err
	}
	isLive := len(item.still) > 0
	isPutOff := item.isQuick && !isLive && !source.Fits()
	var video *clip.File
	steps, running := errgroup.WithContext(ctx)
	steps.Go(func() error {
		if isLive {
			return s.develop(running, to, item.still, !s.config.DropsOriginals)
		}
		return s.developPoster(running, to, source)
	})
	if !isPutOff {
		steps.Go(func() (err error) {
			video, err = s.config.Clips.Convert(running, source, func(float64) {})
			return err
		})
	}
	if err = steps.Wait(); video != nil {
		to.scratch = append(to.scratch, video)
	}
	if err != nil {
		return err
	}
	image := to.last()
	image.Clip = blog.Clip{Seconds: source.Seconds(), Live: isLive}
	if video != nil {
		to.addFile(blog.Video, source.Served(video), video.Open)
	}
	if isLive && keepsOriginal {
		to.addFile(blog.Motion, source.Format, item.clip.Open)
	} else if !isLive && (keepsOriginal || isPutOff) {
		to.addFile(blog.Original, source.Format, item.clip.Open)
	}
	return nil
}

func (s *Service) developPoster(ctx context.Context, to *Prepared, source *clip.Source) error {
	poster, err := s.config.Clips.Poster(ctx, source)
	if err != nil {
		return err
	}
	if err := s.develop(ctx, to, poster, false); err != nil {
		return err
	}
	if !source.TakenAt.IsZero() {
		to.last().Details = blog.Details{TakenAt: source.TakenAt.Format(time.RFC3339)}.Encode()
	}
	return nil
}

func (p *Prepared) last() *blog.Image { return &p.Post.Images[len(p.Post.Images)-1] }

// addFile gives the last image a file that is too large to hold.
func (p *Prepared) addFile(rendition blog.Rendition, format blog.Format, open func() io.Reader) {
	*p.last().Format(rendition) = format
	p.Files = append(p.Files, blog.File{FileID: blog.FileID{Position: len(p.Post.Images) - 1, Rendition: rendition}, Open: open})
}

// Transcode prepares what PrepareQuickly put off, for a holder whose one image has been staged. The result must be closed.
func (s *Service) Transcode(ctx context.Context, holder *blog.Post, progress func(done float64)) (_ *Prepared, err error) {
	ctx, prepared := clip.InBackground(ctx), &Prepared{Post: &blog.Post{Author: holder.Author, Images: slices.Clone(holder.Images)}}
	defer func() {
		if err != nil {
			prepared.Close()
		}
	}()
	original, err := s.spool(prepared, s.Open(ctx, holder, blog.FileID{Rendition: blog.Original}).Whole())
	if err != nil {
		return nil, err
	}
	source, err := s.config.Clips.Inspect(ctx, original)
	if err != nil {
		return nil, err
	}
	video, err := s.config.Clips.Convert(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	prepared.scratch = append(prepared.scratch, video)
	prepared.addFile(blog.Video, source.Served(video), video.Open)
	// An image's shown files share a store, which may now be another.
	for _, file := range []blog.FileID{{Rendition: blog.Full}, {Rendition: blog.Thumbnail}} {
		data, err := s.File(ctx, holder, file)
		if err != nil {
			return nil, err
		}
		prepared.Files = append(prepared.Files, blog.File{FileID: file, Data: data})
	}
	if s.config.DropsOriginals {
		prepared.last().Original, prepared.last().OriginalMedia = blog.Format{}, ""
	}
	return prepared, nil
}

// FreeOriginal frees a staged image's original, and no other file.
func (s *Service) FreeOriginal(ctx context.Context, author blog.Login, staged blog.Image) error {
	return s.FreeFiles(ctx, blog.PostRef{Author: author}, []blog.Image{{Name: staged.Name, OriginalMedia: staged.OriginalMedia}})
}
