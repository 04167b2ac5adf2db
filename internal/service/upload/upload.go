// Package upload holds the pictures that apps send ahead of a post, until they post them.
package upload

import (
	"context"
	"log/slog"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/service/post"
)

// The bounds on what one user has uploaded and not posted. Each instance can give out the last place.
const (
	MaxWaiting      = 2 * blog.MaxImages
	MaxWaitingBytes = 96 << 20
)

// Store is the part of store.Store that uploads use.
type Store interface {
	AddUpload(ctx context.Context, upload blog.Upload, data []byte) error
	Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error)
	UploadData(ctx context.Context, login blog.Login, id blog.ID) ([]byte, error)
	DescribeUpload(ctx context.Context, upload blog.Upload) error
	ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (bool, error)
	ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error
	AttachUpload(ctx context.Context, upload blog.Upload) error
	DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error
	ExpireUploads(ctx context.Context, before time.Time) error
}

// Config is what a Service needs.
type Config struct {
	Store Store
	Posts *post.Service
	// Memory bounds the bytes of the uploads that are being posted or served.
	Memory int64
	Now    func() time.Time
	Log    *slog.Logger
}

// Service applies the rules.
type Service struct {
	config  Config
	reading *gate.Gate
	keeping gate.Locks[blog.Login]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, reading: gate.New(gate.Config{Work: "with other uploads", Capacity: config.Memory, Queue: 256, MaxWait: time.Minute})}
}

var (
	errNoUpload = blog.Errorf(blog.NotFound, "there is no such upload; it may have expired, so attach the picture again")
	errFull     = blog.Errorf(blog.TooLarge, "you have uploaded too many pictures without posting them: the limit is %d, or %d MiB; post some, or try again in %.0f hours",
		MaxWaiting, MaxWaitingBytes>>20, blog.UploadLifetime.Hours())
)

// Add develops a picture as a post would, and keeps it for its post.
func (s *Service) Add(ctx context.Context, owner blog.Login, file []byte, alt string) (blog.Upload, error) {
	// A picture is refused before the work of decoding it, if it can be.
	if err := s.makeRoom(ctx, owner, 0); err != nil {
		return blog.Upload{}, err
	}
	prepared, err := s.config.Posts.Prepare(ctx, owner, post.Draft{Uploads: [][]byte{file}, Alts: []string{alt}})
	if err != nil {
		return blog.Upload{}, err
	}
	return s.keep(ctx, s.newUpload(owner, prepared.Post.Images[0]), prepared.Files[0].Data)
}

func (s *Service) newUpload(owner blog.Login, image blog.Image) blog.Upload {
	return blog.Upload{Login: owner, ID: blog.NewID(s.config.Now()), Format: image.Full, Alt: image.Alt, BlurHash: image.BlurHash}
}

func (s *Service) keep(ctx context.Context, upload blog.Upload, data []byte) (blog.Upload, error) {
	defer s.keeping.Lock(upload.Login)()
	if err := s.makeRoom(ctx, upload.Login, len(data)); err != nil {
		return blog.Upload{}, err
	}
	return upload, s.config.Store.AddUpload(ctx, upload, data)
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
		size += upload.Bytes
	}
	fits := func() bool { return count <= MaxWaiting && size <= MaxWaitingBytes }
	for _, upload := range uploads {
		if upload.Spare && !fits() {
			if err := s.config.Store.DeleteUpload(ctx, owner, upload.ID); err != nil {
				return err
			}
			count, size = count-1, size-upload.Bytes
		}
	}
	if !fits() {
		return errFull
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
	if _, err := s.Get(ctx, owner, id); err != nil {
		return err
	}
	return s.config.Store.DeleteUpload(ctx, owner, id)
}

// FileName ends an upload's address.
func FileName(upload blog.Upload) string { return upload.ID.String() + upload.Extension() }

// Subject is what the signature in an upload's address is for.
func Subject(owner blog.Login, name string) string { return "upload " + string(owner) + " " + name }

// IsCrowded reports whether others are waiting for the memory that Send holds.
func (s *Service) IsCrowded() bool { return s.reading.Waiting() > 0 }

// Send gives an upload, by its FileName, to whoever holds its signed address. The bytes count against a bound until send returns.
func (s *Service) Send(ctx context.Context, signature string, owner blog.Login, name string, send func(blog.Upload, []byte)) error {
	viewer, err := s.config.Posts.SignedViewer(ctx, signature, Subject(owner, name))
	if err != nil {
		return err
	}
	id, err := blog.ParseID(strings.TrimSuffix(name, path.Ext(name)))
	if err != nil {
		return err
	}
	upload, err := s.Get(ctx, viewer.Login, id)
	if err != nil {
		return err
	}
	return s.withData(ctx, []blog.Upload{upload}, func(files [][]byte) error {
		send(upload, files[0])
		return nil
	})
}

func (s *Service) withData(ctx context.Context, uploads []blog.Upload, use func(files [][]byte) error) error {
	size := 0
	for _, upload := range uploads {
		size += upload.Bytes
	}
	leave, err := s.reading.Enter(ctx, int64(size))
	if err != nil {
		return err
	}
	defer leave()
	files := make([][]byte, len(uploads))
	for i, upload := range uploads {
		if files[i], err = s.config.Store.UploadData(ctx, upload.Login, upload.ID); err != nil {
			return err
		}
		if len(files[i]) == 0 {
			return errNoUpload
		}
	}
	return use(files)
}
