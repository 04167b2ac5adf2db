package post

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// Draft is a post as someone sent it.
type Draft struct {
	Caption string
	Uploads [][]byte
	// Alts may be shorter than Uploads.
	Alts []string
	// IdempotencyKey, if set, makes a retry return the same post.
	IdempotencyKey string
}

// Create makes a post, with one write to the store.
func (s *Service) Create(ctx context.Context, author blog.Login, draft Draft) (*blog.Post, error) {
	prepared, err := s.Prepare(ctx, author, draft)
	if err != nil {
		return nil, err
	}
	post, files := prepared.Post, prepared.Files
	// The id is made late, since readers' cursors may pass it while the post is unwritten.
	post.ID = s.nextID()
	if draft.IdempotencyKey != "" {
		proposed := idempotency.Reservation{ID: post.ID, Content: draft.hash()}
		held := s.config.Keys.Reserve(ctx, author, draft.IdempotencyKey, proposed)
		if held.Content != proposed.Content {
			return nil, blog.Errorf(blog.IdempotencyConflict, "this Idempotency-Key was used for a different post; use a new key")
		}
		if held.ID != proposed.ID {
			post.ID = held.ID
			return s.retry(ctx, post, files)
		}
	}
	if err := s.write(ctx, post, files, blog.PostAdded); err != nil {
		return nil, err
	}
	s.config.Activity.Count(post.Media, post.Bytes())
	return post, nil
}

// retry repeats the whole write, since an earlier attempt may have reached only one replica.
func (s *Service) retry(ctx context.Context, post *blog.Post, files []blog.File) (*blog.Post, error) {
	stored, found, err := s.config.Store.Post(ctx, post.Author, post.ID)
	switch {
	case err != nil:
		return nil, err
	case stored.Deleted:
		return post, nil
	case found:
		return &stored, s.write(ctx, post, files, blog.PostChanged)
	}
	return post, s.write(ctx, post, files, blog.PostAdded)
}

// Prepared is a post that lacks only its id.
type Prepared struct {
	Post  *blog.Post
	Files []blog.File
	// TakenAt is when the camera took the first image, or zero.
	TakenAt time.Time
}

// Prepare checks a draft and develops its images.
func (s *Service) Prepare(ctx context.Context, author blog.Login, draft Draft) (*Prepared, error) {
	if len(draft.Uploads) == 0 || len(draft.Uploads) > blog.MaxImages {
		return nil, blog.Errorf(blog.InvalidParameter, "a post has 1 to %d images, sent as image_binary_format; this has %d", blog.MaxImages, len(draft.Uploads))
	}
	if err := checkTexts(draft.Caption, draft.Alts, len(draft.Uploads)); err != nil {
		return nil, err
	}
	post := &blog.Post{Author: author, Caption: draft.Caption}
	var files []blog.File
	var takenAt time.Time
	for i, upload := range draft.Uploads {
		photo, err := s.config.Photos.Process(ctx, upload)
		if refusal, ok := errors.AsType[*blog.Error](err); ok && len(draft.Uploads) > 1 {
			err = &blog.Error{Code: refusal.Code, Message: fmt.Sprintf("image %d: %s", i+1, refusal.Message), Cause: refusal.Cause}
		}
		if err != nil {
			return nil, err
		}
		if i == 0 {
			takenAt = photo.TakenAt
		}
		post.Images = append(post.Images, blog.Image{Full: formatOf(photo.Full), Thumbnail: formatOf(photo.Thumbnail), BlurHash: photo.BlurHash})
		files = append(files,
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Full}, Data: photo.Full.Data},
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Thumbnail}, Data: photo.Thumbnail.Data})
	}
	for i, alt := range draft.Alts {
		post.Images[i].Alt = alt
	}
	if post.Bytes() > blog.MaxPostBytes {
		return nil, blog.Errorf(blog.TooLarge, "the images come to more than the %d MiB that one post can hold; post them apart", blog.MaxPostBytes>>20)
	}
	return &Prepared{Post: post, Files: files, TakenAt: takenAt}, nil
}

func formatOf(image blog.Encoded) blog.Format {
	return blog.Format{ContentType: image.ContentType, Width: image.Width, Height: image.Height, Bytes: len(image.Data)}
}

// Insert stores a post from the past, whose id the caller chose. It is not
// announced as new, and repeating it undoes neither an edit nor a deletion.
func (s *Service) Insert(ctx context.Context, post *blog.Post, files []blog.File) error {
	return s.write(ctx, post, files, blog.PostChanged)
}

func (s *Service) write(ctx context.Context, post *blog.Post, files []blog.File, kind blog.ChangeKind) (err error) {
	// The notice must follow the write, so a caller's leaving does not cut it short.
	ctx = context.WithoutCancel(ctx)
	if post.Media, err = s.config.Media.Put(ctx, post, files); err != nil {
		return err
	}
	if post.Media != blog.InDatabase {
		files = nil
	}
	err = s.config.Store.AddPost(ctx, post, files)
	if err != nil {
		kind = blog.PostChanged // It may have been written all the same.
	}
	s.config.Notices.Publish(ctx, blog.Change{Kind: kind, Login: post.Author, Post: post.ID})
	if err == nil && post.Media != blog.InDatabase && s.lostToDeletion(ctx, post) {
		s.freeMedia(ctx, post)
	}
	return err
}

// lostToDeletion reports whether the post or its author was deleted while its
// files were on their way, too late for that deletion to free them.
func (s *Service) lostToDeletion(ctx context.Context, post *blog.Post) bool {
	if author, err := s.config.Users.Find(cache.Bypass(ctx), post.Author); err == nil && !author.Exists() {
		return true
	}
	stored, _, _ := s.config.Store.Post(ctx, post.Author, post.ID)
	return stored.Deleted
}

func (s *Service) nextID() blog.PostID {
	for {
		last := s.lastPosted.Load()
		next := max(s.config.Now().UnixNano(), last+int64(time.Microsecond))
		if s.lastPosted.CompareAndSwap(last, next) {
			return blog.NewPostID(time.Unix(0, next))
		}
	}
}

func (d Draft) hash() string {
	hash := sha256.New()
	alts := make([]string, len(d.Uploads))
	copy(alts, d.Alts)
	fmt.Fprintf(hash, "%q %q", d.Caption, alts)
	for _, upload := range d.Uploads {
		fmt.Fprintf(hash, " %d ", len(upload))
		hash.Write(upload)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
