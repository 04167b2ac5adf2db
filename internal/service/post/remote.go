package post

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Remote gets the pictures of other servers.
type Remote interface {
	Picture(ctx context.Context, source string) ([]byte, error)
	// NoteUse puts off the day when the post's files are dropped.
	NoteUse(ctx context.Context, post *blog.Post)
}

// withCache says where the files of a post from another server are kept.
func (s *Service) withCache(post *blog.Post) *blog.Post {
	for i := range post.Images {
		post.Images[i].Media = s.config.Media.CacheStore()
	}
	return post
}

// Receive stores a post from another server, whose images have only a Source, an Alt and a guess at their size. Without an id
// it is new, and gets one that no poller has passed. claim is told the id before the write, and returns the one to use.
func (s *Service) Receive(ctx context.Context, post *blog.Post, claim func(context.Context, blog.PostID) (blog.PostID, error)) (err error) {
	s.describeRemote(ctx, s.withCache(post))
	write := func(ctx context.Context, offered blog.PostID) ([]blog.Change, error) {
		id, err := claim(ctx, offered)
		if err != nil {
			return nil, err
		}
		post.ID = id
		added := blog.Change{Kind: blog.PostAdded, Login: post.Author, Post: id, Visibility: post.Visibility}
		return []blog.Change{added}, s.config.Store.AddPost(ctx, post, nil)
	}
	if post.ID.IsZero() {
		err = changes.Append(ctx, s.config.Notices, s.config.Now(), blog.Change{Kind: blog.PostAdded, Login: post.Author, Visibility: post.Visibility}, write)
		if err == nil {
			s.config.OnPosted(ctx, post)
		}
	} else if post.ID, err = claim(ctx, post.ID); err == nil {
		err = s.insert(ctx, post, nil)
	}
	if err != nil {
		return err
	}
	s.config.Remote.NoteUse(ctx, post)
	s.emitCreated(ctx, post, true)
	return nil
}

// describeTime bounds how long a post waits for its pictures.
const describeTime = 30 * time.Second

// describeRemote fetches a post's pictures, to learn their sizes. One that cannot be had is tried again when it is asked for.
func (s *Service) describeRemote(ctx context.Context, post *blog.Post) {
	ctx, cancel := context.WithTimeout(photo.InBackground(ctx), describeTime)
	defer cancel()
	for position := range post.Images {
		shown := &post.Images[position]
		// The name is the same in every attempt, so none leaves files behind.
		seed := sha256.Sum256(fmt.Append(nil, post.URI, post.EditedAt, position, shown.Source))
		shown.Name, shown.Thumbnail = blog.ID(blog.PostIDAt(time.Unix(0, 0), [8]byte(seed[:]))), shown.Full
		made, err := s.fetch(ctx, post, position)
		if err != nil {
			continue
		}
		format := func(file blog.Encoded) blog.Format {
			return blog.Format{ContentType: file.ContentType, Width: file.Width, Height: file.Height}
		}
		shown.Full, shown.Thumbnail, shown.BlurHash, shown.Still = format(made.Full), format(made.Thumbnail), made.BlurHash, !made.Animated
	}
}

// fetch treats a picture from another server as an upload, and keeps what is made of it.
func (s *Service) fetch(ctx context.Context, post *blog.Post, position int) (made blog.Photo, err error) {
	if s.config.Remote == nil {
		return made, errNotFetched
	}
	data, err := s.config.Remote.Picture(ctx, post.Images[position].Source)
	if err == nil {
		made, err = s.config.Photos.Process(ctx, data)
	}
	if err == nil {
		err = errors.Join(
			s.config.Media.KeepSize(ctx, post, blog.FileID{Position: position, Rendition: blog.Full}, made.Full.Data),
			s.config.Media.KeepSize(ctx, post, blog.FileID{Position: position, Rendition: blog.Thumbnail}, made.Thumbnail.Data),
		)
	}
	if err != nil {
		s.config.Log.InfoContext(ctx, "could not get a picture from another server", "author", post.Author, "error", err)
	}
	return made, err
}

var errNotFetched = blog.Errorf(blog.NotFound, "this picture is on another server, which has not given it; try again later")

// remoteFile returns a size of a picture from another server, which it fetches unless that is kept. The fetch outlasts giveUp.
func (s *Service) remoteFile(ctx context.Context, post *blog.Post, file blog.FileID, giveUp <-chan struct{}) ([]byte, error) {
	if s.config.Remote != nil {
		s.config.Remote.NoteUse(ctx, post)
	}
	kept, err := s.config.Media.KeptSize(ctx, post, file)
	if err != nil {
		return nil, err
	}
	if kept != nil {
		return kept, nil
	}
	fetching := s.making.DoChan(post.Path(blog.FileID{Position: file.Position, Rendition: blog.Full}), func() (any, error) {
		return s.fetch(context.WithoutCancel(ctx), post, file.Position)
	})
	select {
	case fetched := <-fetching:
		made, _ := fetched.Val.(blog.Photo)
		if fetched.Err != nil {
			break
		}
		if file.Rendition == blog.Thumbnail {
			return made.Thumbnail.Data, nil
		}
		return made.Full.Data, nil
	case <-giveUp:
	case <-ctx.Done():
	}
	return nil, errNotFetched
}

// inlinePatience is how long a page of inline images waits for other servers.
const inlinePatience = 3 * time.Second

// placeholder is a grey pixel, as a JPEG.
var placeholder = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, &image.Gray{Pix: []byte{0x80}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}, nil) // A buffer takes all.
	return file.Bytes()
})

// inlineRemote returns a post's first picture in base64, or else a placeholder, since no other server may fail a feed.
func (s *Service) inlineRemote(ctx context.Context, post *blog.Post, giveUp <-chan struct{}) []byte {
	data, err := s.remoteFile(ctx, post, firstImage, giveUp)
	if err != nil {
		data = placeholder()
	}
	return base64.StdEncoding.AppendEncode(nil, data)
}

// EraseAllBy erases the posts of someone on another server.
func (s *Service) EraseAllBy(ctx context.Context, author blog.Login) error {
	return s.Each(ctx, author, func(ctx context.Context, post *blog.Post) error {
		if post.IsGone() {
			return nil
		}
		return s.remove(ctx, post, deletionOf(post), s.config.Store.DeletePost)
	})
}
