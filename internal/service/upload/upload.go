// Package upload holds the pictures that are sent ahead of their post.
package upload

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/post"
)

// The bounds on what one user has uploaded and not posted. Each instance can give out the last place.
const (
	MaxWaiting = 2 * blog.MaxImages
	// MaxWaitingBytes holds a whole post of the largest files, with what is shown of them.
	MaxWaitingBytes = blog.MaxImages * (blog.MaxUploadBytes + blog.MaxPostBytes)
)

// Store is the part of store.Store that uploads use.
type Store interface {
	AddUpload(ctx context.Context, upload blog.Upload) error
	Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error)
	UploadData(ctx context.Context, login blog.Login, id blog.ID) ([]byte, error)
	DescribeUpload(ctx context.Context, upload blog.Upload) error
	ReplaceUpload(ctx context.Context, old, upload blog.Upload) (bool, error)
	ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (blog.Claim, error)
	ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error
	AttachUpload(ctx context.Context, upload blog.Upload) error
	DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error
	ExpireUploads(ctx context.Context, before time.Time) error
}

// Config is what a Service needs.
type Config struct {
	Store Store
	Posts *post.Service
	Clips *clip.Converter
	Work  *work.Queue
	// Memory bounds the bytes of the uploads that are being served.
	Memory int64
	Now    func() time.Time
	Log    *slog.Logger
}

// Service applies the rules.
type Service struct {
	config               Config
	reading, transcoding *gate.Gate
	keeping              gate.Locks[blog.Login]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{
		config:      config,
		reading:     gate.New(gate.Config{Work: "with other uploads", Capacity: config.Memory, Queue: 256, MaxWait: time.Minute}),
		transcoding: gate.New(gate.Config{Capacity: int64(clip.Transcoders())}),
	}
}

var (
	errNoUpload = blog.Errorf(blog.NotFound, "there is no such upload; it may have expired, so attach the picture again")
	errFull     = errors.New("no room for more uploads")
)

// Add develops a draft's one picture as a post would, and keeps it for its post. A clip may be left processing.
func (s *Service) Add(ctx context.Context, owner blog.Login, draft post.Draft) (blog.Upload, error) {
	return s.add(ctx, owner, draft, s.config.Posts.PrepareQuickly)
}

// AddReady is Add that waits for a clip.
func (s *Service) AddReady(ctx context.Context, owner blog.Login, draft post.Draft) (blog.Upload, error) {
	return s.add(ctx, owner, draft, s.config.Posts.Prepare)
}

func (s *Service) add(ctx context.Context, owner blog.Login, draft post.Draft, prepare func(context.Context, blog.Login, post.Draft) (*post.Prepared, error)) (blog.Upload, error) {
	// A picture is refused before the work of decoding it, if it can be.
	if err := s.makeRoom(ctx, owner, 0); err != nil {
		return blog.Upload{}, err
	}
	prepared, err := prepare(ctx, owner, draft)
	if err != nil {
		return blog.Upload{}, err
	}
	defer prepared.Close()
	prepared.Offer.Motion = s.config.Clips.IsOn() && clip.Embedded(draft.Uploads[0]) != nil && !clip.Recognize(draft.Uploads[0])
	return s.keep(ctx, prepared, false)
}

func (s *Service) keep(ctx context.Context, prepared *post.Prepared, isSpare bool) (upload blog.Upload, err error) {
	upload = blog.Upload{Login: prepared.Post.Author, ID: blog.NewID(s.config.Now()), Offer: prepared.Offer, Spare: isSpare}
	defer s.keeping.Lock(upload.Login)()
	if err := s.makeRoom(ctx, upload.Login, prepared.Post.QuotaBytes()); err != nil {
		return blog.Upload{}, err
	}
	store := func() (err error) {
		if upload.Image, err = s.config.Posts.Stage(ctx, prepared, upload.ID); err != nil {
			return err
		}
		if upload.IsProcessing() {
			return s.addToTranscode(ctx, upload)
		}
		return s.config.Store.AddUpload(ctx, upload)
	}
	if isSpare {
		err = store() // It is not worth anyone's trash.
	} else {
		err = s.config.Posts.WithRoom(ctx, upload.Login, store)
	}
	return upload, err
}

// makeRoom drops spare pictures, oldest first, until there is room for one more of a size.
func (s *Service) makeRoom(ctx context.Context, owner blog.Login, size int) error {
	uploads, err := s.Recent(ctx, owner)
	if err != nil {
		return err
	}
	uploads = slices.DeleteFunc(uploads, isPosted)
	count := 1 + len(uploads)
	for _, upload := range uploads {
		size += upload.Holder().QuotaBytes()
	}
	// A clip is stored twice: as it was sent, and as it is served.
	mostBytes := MaxWaitingBytes + 2*s.config.Clips.MaxBytes()
	fits := func() bool { return count <= MaxWaiting && int64(size) <= mostBytes }
	for _, upload := range uploads {
		if upload.Spare && !fits() {
			if err := blog.IgnoreNotFound(s.discard(ctx, upload)); err != nil {
				return err
			}
			count, size = count-1, size-upload.Holder().QuotaBytes()
		}
	}
	if !fits() {
		return blog.Causef(errFull, blog.TooLarge, "you have uploaded too many pictures without posting them: the limit is %d, or %d MiB; post some, or try again in %.0f hours",
			MaxWaiting, mostBytes>>20, blog.UploadLifetime.Hours())
	}
	return nil
}

func isPosted(upload blog.Upload) bool { return !upload.Post.IsZero() }

func (s *Service) oldest() time.Time { return s.config.Now().Add(-blog.UploadLifetime) }

// Expire frees the uploads that have waited too long.
func (s *Service) Expire(ctx context.Context) error {
	return s.config.Store.ExpireUploads(ctx, s.oldest())
}

// Recent returns the owner's uploads that have not expired, posted ones too, oldest first.
func (s *Service) Recent(ctx context.Context, owner blog.Login) ([]blog.Upload, error) {
	return s.config.Store.Uploads(ctx, owner, s.oldest())
}

// Get returns one of the owner's uploads that is not yet posted.
func (s *Service) Get(ctx context.Context, owner blog.Login, id blog.ID) (blog.Upload, error) {
	uploads, err := s.Recent(ctx, owner)
	at := slices.IndexFunc(uploads, func(upload blog.Upload) bool { return upload.ID == id && !isPosted(upload) })
	if err != nil {
		return blog.Upload{}, err
	}
	if at < 0 {
		return blog.Upload{}, errNoUpload
	}
	return uploads[at], nil
}

// Describe sets the alt text of an upload that is not yet posted.
func (s *Service) Describe(ctx context.Context, owner blog.Login, id blog.ID, alt string) error {
	upload, err := s.Get(ctx, owner, id)
	if err != nil {
		return err
	}
	if err := blog.CheckText("alt", alt, blog.MaxAltLength); err != nil {
		return err
	}
	upload.Alt = alt
	return s.config.Store.DescribeUpload(ctx, upload)
}

// Discard deletes an upload that is not yet posted.
func (s *Service) Discard(ctx context.Context, owner blog.Login, id blog.ID) error {
	upload, err := s.Get(ctx, owner, id)
	if err != nil {
		return err
	}
	return s.discard(ctx, upload)
}

// discard claims the upload first, since a post that has done so needs its files.
func (s *Service) discard(ctx context.Context, upload blog.Upload) error {
	claimed, err := s.config.Store.ClaimUpload(ctx, upload.Login, upload.ID, "discarded")
	if err != nil {
		return err
	}
	if claimed == blog.Denied {
		return errNoUpload
	}
	if err := s.config.Store.DeleteUpload(ctx, upload.Login, upload.ID); err != nil {
		return err
	}
	if err := s.freeFiles(ctx, upload); err != nil {
		s.config.Log.WarnContext(ctx, "a discarded upload's files are left to expire", "error", err)
	}
	return nil
}

func (s *Service) freeFiles(ctx context.Context, upload blog.Upload) error {
	if err := s.config.Posts.FreeFiles(ctx, blog.PostRef{Author: upload.Login}, []blog.Image{upload.Image}); err != nil {
		return err
	}
	s.config.Posts.Settle(upload.ID)
	return nil
}

// EraseFiles frees the files of all that a deleted user had waiting.
func (s *Service) EraseFiles(ctx context.Context, owner blog.Login) error {
	uploads, err := s.Recent(ctx, owner)
	if err != nil {
		return err
	}
	for _, upload := range slices.DeleteFunc(uploads, isPosted) {
		if err := s.freeFiles(ctx, upload); err != nil {
			return err
		}
	}
	return nil
}
