package upload

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/post"
)

// addToTranscode stores an upload after its task, so that none is ever left processing.
func (s *Service) addToTranscode(ctx context.Context, upload blog.Upload) error {
	task, err := s.config.Work.Stage(ctx, blog.Event{Kind: blog.ClipUploaded, Login: upload.Login, ID: upload.ID})
	if err != nil {
		return err
	}
	if err := s.config.Store.AddUpload(ctx, upload); err != nil {
		task.Leave()
		return err
	}
	task.Start(ctx)
	return nil
}

// Transcode is the task for a blog.ClipUploaded. It stops if the upload is discarded, or another instance has taken it over.
func (s *Service) Transcode(ctx context.Context, event blog.Event) error {
	upload, err := s.Get(ctx, event.Login, event.ID)
	if err != nil {
		return blog.IgnoreNotFound(err)
	}
	if !upload.IsProcessing() {
		return nil
	}
	if !s.config.Clips.IsOn() {
		return work.ErrBusy // Another instance may have ffmpeg.
	}
	leave, hasTurn := s.transcoding.TryEnter(1)
	if !hasTurn {
		return work.ErrBusy
	}
	defer leave()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reporting := rate.Sometimes{Interval: time.Second}
	prepared, err := s.config.Posts.Transcode(ctx, upload.Holder(), func(done float64) {
		reporting.Do(func() {
			if err := s.report(ctx, &upload, blog.Transcoding{Percent: min(int(100*done), 99)}); err != nil {
				stop(err)
			}
		})
	})
	if post.IsRefusal(err) {
		s.config.Log.InfoContext(ctx, "a clip was refused", "error", err)
		return s.report(ctx, &upload, blog.Transcoding{Failure: blog.MessageOf(err)})
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer prepared.Close()
	return s.finish(ctx, upload, prepared)
}

func (s *Service) report(ctx context.Context, upload *blog.Upload, transcoding blog.Transcoding) error {
	next := *upload
	next.Transcoding = transcoding
	return s.replace(ctx, upload, next)
}

// replace fails with work.ErrBusy if the upload has changed, so that the task looks at it again.
func (s *Service) replace(ctx context.Context, upload *blog.Upload, next blog.Upload) error {
	replaced, err := s.config.Store.ReplaceUpload(ctx, *upload, next)
	if err != nil {
		return err
	}
	if !replaced {
		return work.ErrBusy
	}
	*upload = next
	return nil
}

func (s *Service) finish(ctx context.Context, upload blog.Upload, prepared *post.Prepared) error {
	// This fails if another instance has finished, whose files must not be written over.
	if err := s.report(ctx, &upload, blog.Transcoding{Percent: 100}); err != nil {
		return err
	}
	sent, ready := upload.Image, upload
	err := s.config.Posts.WithRoom(ctx, upload.Login, func() (err error) {
		ready.Image, err = s.config.Posts.Stage(ctx, prepared, upload.ID)
		return err
	})
	if err != nil {
		return err
	}
	if err := s.replace(ctx, &upload, ready); err != nil {
		s.config.Posts.Abandon(ctx, &blog.Post{Author: upload.Login, Images: []blog.Image{ready.Image, sent}})
		return err
	}
	if ready.HasOriginal() {
		return nil
	}
	return s.config.Posts.FreeOriginal(ctx, upload.Login, sent)
}

// CheckReady says why an upload cannot be posted, if it cannot.
func CheckReady(upload blog.Upload) error {
	switch {
	case upload.IsReady():
		return nil
	case upload.IsProcessing():
		return blog.Errorf(blog.InvalidParameter, "a clip is still being converted; post again when it is ready")
	}
	return blog.Errorf(blog.InvalidParameter, "%s", upload.Transcoding.Failure)
}
