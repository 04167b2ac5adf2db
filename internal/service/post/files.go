package post

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

const (
	// sendingBytes bounds the image bytes held for all clients, however slowly they read.
	sendingBytes = 128 << 20
	// A stream reads this far ahead of its client.
	readAheadBytes = 2 << 20
	readAheadFiles = 4

	// A batch is atomic but not isolated: a post's row can show a moment before its bytes.
	missingFileAttempts = 4
	missingFilePause    = 25 * time.Millisecond
)

// ErrMissing is the cause when a store answers, but lacks a file that a post has.
var ErrMissing = errors.New("missing")

// File returns the bytes of a file that the post has, wherever they are. It
// fails with blog.NotFound if the post has been deleted since it was read.
func (s *Service) File(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	for range missingFileAttempts {
		data, found, err := s.readFile(ctx, post, file)
		if err != nil {
			return data, err
		}
		if found {
			return data, nil
		}
		if post, err = s.stillStored(ctx, post); err != nil {
			return nil, err
		}
		time.Sleep(missingFilePause)
	}
	return nil, blog.Outage("the image store", fmt.Errorf("%s is %w from %s", post.Path(file), ErrMissing, post.MediaOf(file)))
}

func (s *Service) readFile(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, bool, error) {
	if post.MediaOf(file) == blog.InDatabase {
		return s.config.Store.File(ctx, post.Author, post.ID, file)
	}
	return s.config.Media.Get(ctx, post, file)
}

// stillStored reads the post again.
func (s *Service) stillStored(ctx context.Context, post *blog.Post) (*blog.Post, error) {
	author, err := s.config.Accounts.Find(cache.Bypass(ctx), post.Author)
	if err != nil {
		return nil, err
	}
	stored, found, err := s.config.Store.Post(ctx, post.Author, post.ID)
	if err != nil {
		return &stored, err
	}
	if !found || stored.Deleted || !author.Exists() {
		return &stored, errNoPost
	}
	return &stored, nil
}

// fileKey names a file, or its base64.
type fileKey struct {
	blog.PostRef
	blog.FileID
	inBase64 bool
}

const (
	// maxFileShare keeps one large file from pushing many thumbnails out of the cache.
	maxFileShare = 16
	// maxPageShare does the same for one long page of inline images.
	maxPageShare = 2
)

// cachedFile is File through the cache. A file's bytes never change, so that needs no
// notices: the post, which the caller has just read, decides whether they are served.
func (s *Service) cachedFile(ctx context.Context, post *blog.Post, file blog.FileID, inBase64 bool) ([]byte, error) {
	read := func(ctx context.Context) ([]byte, error) { return s.uncachedFile(ctx, post, file, inBase64) }
	if file.Rendition == blog.Original || int64(post.Format(file).Bytes) > s.config.ImageCacheBytes/maxFileShare {
		return read(ctx)
	}
	return s.files.Get(ctx, fileKey{post.Ref(), file, inBase64}, read)
}

func (s *Service) uncachedFile(ctx context.Context, post *blog.Post, file blog.FileID, inBase64 bool) ([]byte, error) {
	data, err := s.File(ctx, post, file)
	if inBase64 {
		data = base64.StdEncoding.AppendEncode(nil, data)
	}
	return data, err
}

// IsCrowded reports whether clients are waiting for others to take their images.
func (s *Service) IsCrowded() bool { return s.sending.Waiting() > 0 }

// Send is File for a client: the bytes count against a bound until send returns.
func (s *Service) Send(ctx context.Context, post *blog.Post, file blog.FileID, send func(data []byte)) error {
	leave, err := s.sending.Enter(ctx, int64(post.Format(file).Bytes))
	if err != nil {
		return err
	}
	defer leave()
	data, err := s.cachedFile(ctx, post, file, false)
	if err == nil {
		send(data)
	}
	return err
}

var firstImage = blog.FileID{Position: 0, Rendition: blog.Full}

// FirstImage is the first image of one post in a list.
type FirstImage struct {
	// Post is an index in the list.
	Post   int
	Base64 []byte
}

// cachedFirstImages returns nil unless it has them all.
func (s *Service) cachedFirstImages(posts []*blog.Post) []FirstImage {
	images := make([]FirstImage, len(posts))
	for i, post := range posts {
		data, found := s.files.Peek(fileKey{post.Ref(), firstImage, true})
		if !found {
			return nil
		}
		images[i] = FirstImage{i, data}
	}
	return images
}

// SendFirstImages passes the posts' first images to send, in order: all at once if they are small and cached,
// or else one by one while it reads a few ahead. It skips posts that have been deleted since they were read.
func (s *Service) SendFirstImages(ctx context.Context, posts []*blog.Post, send func(ready []FirstImage) error) error {
	size := func(i int) int { return base64.StdEncoding.EncodedLen(posts[i].Format(firstImage).Bytes) }
	total, window := 0, readAheadBytes
	for i := range posts {
		total, window = total+size(i), max(window, size(i))
	}
	leave, err := s.sending.Enter(ctx, int64(min(total, window)))
	if err != nil {
		return err
	}
	defer leave()
	if total <= window {
		if all := s.cachedFirstImages(posts); len(all) > 0 {
			return send(all)
		}
	}
	read := s.cachedFile
	if int64(total) > s.config.ImageCacheBytes/maxPageShare {
		read = s.uncachedFile
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	type fetched struct {
		data []byte
		err  error
	}
	var ahead []chan fetched
	held := 0
	for i := range posts {
		for next := i + len(ahead); next < len(posts) && len(ahead) < readAheadFiles && held+size(next) <= window; next++ {
			result := make(chan fetched, 1)
			ahead, held = append(ahead, result), held+size(next)
			go func() {
				data, err := read(ctx, posts[next], firstImage, true)
				result <- fetched{data, err}
			}()
		}
		image := <-ahead[0]
		if image.err == nil {
			image.err = send([]FirstImage{{i, image.data}})
		}
		if image.err != nil && blog.CodeOf(image.err) != blog.NotFound {
			return image.err
		}
		ahead, held = ahead[1:], held-size(i)
	}
	return nil
}
