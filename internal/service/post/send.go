package post

import (
	"context"
	"encoding/base64"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// sendingBytes bounds the image bytes held for all clients, however slowly they read.
	sendingBytes = 128 << 20
	// playingBytes does the same for clips, which so never keep a picture waiting.
	playingBytes = 64 << 20
	// A stream reads this far ahead of its client.
	readAheadBytes = 2 << 20
	readAheadFiles = 4
)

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
	if likelyBytes(post, file) > s.config.ImageCacheBytes/maxFileShare {
		return read(ctx)
	}
	return s.files.Get(ctx, fileKey{post.Ref(), file, inBase64}, read)
}

func (s *Service) uncachedFile(ctx context.Context, post *blog.Post, file blog.FileID, inBase64 bool) ([]byte, error) {
	if post.Images[file.Position].IsRemote() {
		return s.remoteFile(ctx, post, file, nil)
	}
	if !post.Images[file.Position].Stores(file.Rendition) {
		return s.size(ctx, post, file)
	}
	data, err := s.File(ctx, post, file)
	if inBase64 {
		data = base64.StdEncoding.AppendEncode(nil, data)
	}
	return data, err
}

// IsCrowded reports whether clients are waiting for others to take their images.
func (s *Service) IsCrowded() bool { return s.sending.Waiting()+s.playing.Waiting() > 0 }

// Send gives a client one of an image's sizes, whole: the bytes count against a bound until send returns.
func (s *Service) Send(ctx context.Context, post *blog.Post, file blog.FileID, send func(data []byte)) error {
	leave, err := s.sending.Enter(ctx, likelyBytes(post, file))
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

// Stream is Send for a part of a stored file, or for one that may be large. It returns send's error.
func (s *Service) Stream(ctx context.Context, post *blog.Post, file blog.FileID, send func(*Reader) error) error {
	content, turns := s.Open(ctx, post, file), s.sending
	if post.Format(file).IsVideo() {
		content.mostPiece, turns = playedPiece, s.playing
	}
	leave, err := turns.Enter(ctx, min(content.size, content.mostPiece))
	if err != nil {
		return err
	}
	defer leave()
	return send(content)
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
	size := func(i int) int { return base64.StdEncoding.EncodedLen(int(likelyBytes(posts[i], firstImage))) }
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
	patience, endPatience := context.WithTimeout(ctx, inlinePatience)
	defer endPatience()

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
				if posts[next].Images[0].IsRemote() {
					result <- fetched{data: s.inlineRemote(ctx, posts[next], patience.Done())}
					return
				}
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
