package post

import (
	"context"
	"crypto/sha256"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/service/mention"
)

// Draft is a post as someone sent it.
type Draft struct {
	Caption string
	Uploads [][]byte
	// Alts may be shorter than Uploads.
	Alts       []string
	Visibility blog.Visibility
	blog.Cover
	// PostedAt, if set, dates the post in the past.
	PostedAt time.Time
	// IdempotencyKey, if set, makes a retry return the same post.
	IdempotencyKey string
}

// earliestPostedAt is the year of the first photograph.
var earliestPostedAt = time.Date(1826, 1, 1, 0, 0, 0, 0, time.UTC)

// Create makes a post, with one write to the store.
func (s *Service) Create(ctx context.Context, author blog.Login, draft Draft) (*blog.Post, error) {
	if at := draft.PostedAt; !at.IsZero() && (at.Before(earliestPostedAt) || at.After(s.config.Now())) {
		return nil, blog.Errorf(blog.InvalidParameter, "posted_at must not be in the future, or before %d", earliestPostedAt.Year())
	}
	prepared, err := s.Prepare(ctx, author, draft)
	if err != nil {
		return nil, err
	}
	post, files := prepared.Post, prepared.Files
	// The id is made late, since readers' cursors may pass it while the post is unwritten.
	post.ID = s.idFor(author, draft)
	if draft.IdempotencyKey != "" {
		switch stored, err := s.applyKey(ctx, post, draft); {
		case err != nil:
			return nil, err
		case stored != nil && stored.Deleted:
			return post, nil
		case stored != nil:
			// The whole write is repeated, since the first may have reached only one replica.
			if err := s.write(ctx, post, files, blog.PostChanged); err != nil {
				return nil, err
			}
			s.emitCreated(ctx, stored)
			return stored, nil
		}
	}
	kind := blog.PostAdded
	if !draft.PostedAt.IsZero() {
		kind = blog.PostChanged // A post from the past is not announced as new.
	}
	return post, s.add(ctx, post, files, kind, false)
}

// add stores a post that the site does not have.
func (s *Service) add(ctx context.Context, post *blog.Post, files []blog.File, kind blog.ChangeKind, isImport bool) error {
	if err := s.withinQuota(ctx, post, isImport, func() error { return s.write(ctx, post, files, kind) }); err != nil {
		return err
	}
	if s.isFirstToStore(ctx, post) {
		s.config.Stats.Count(post, s.config.Now())
	}
	s.emitCreated(ctx, post)
	return nil
}

// emitCreated costs a plain post nothing.
func (s *Service) emitCreated(ctx context.Context, post *blog.Post) {
	if post.Visibility != blog.OnlyMe && (mention.MayBeIn(post.Caption) || len(post.ListedTags()) > 0) {
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.PostCreated, Login: post.Author, Post: post.Ref()})
	}
}

func changeOf(post *blog.Post) blog.Change {
	return blog.Change{Kind: blog.PostChanged, Login: post.Author, Post: post.ID}
}

// Prepared is a post that lacks only its id.
type Prepared struct {
	Post *blog.Post
	// Files are in the order of the post's AllFileIDs.
	Files []blog.File
	// TakenAt is when the camera took the first image, or zero.
	TakenAt time.Time
}

// Prepare checks a draft and develops its images.
func (s *Service) Prepare(ctx context.Context, author blog.Login, draft Draft) (*Prepared, error) {
	if len(draft.Uploads) == 0 || len(draft.Uploads) > blog.MaxImages {
		return nil, blog.Errorf(blog.InvalidParameter, "a post has 1 to %d images, sent as image_binary_format; this has %d", blog.MaxImages, len(draft.Uploads))
	}
	if err := checkTexts(draft.Caption, draft.Warning, draft.Alts, len(draft.Uploads)); err != nil {
		return nil, err
	}
	photos := make([]blog.Photo, len(draft.Uploads))
	for i, upload := range draft.Uploads {
		var err error
		if photos[i], err = s.config.Photos.Process(ctx, upload); err != nil {
			return nil, err
		}
	}
	post := &blog.Post{Author: author, Caption: draft.Caption, Visibility: draft.Visibility, Cover: draft.Cover}
	var files []blog.File
	for i, photo := range photos {
		post.Images = append(post.Images, blog.Image{Full: formatOf(photo.Full), Thumbnail: formatOf(photo.Thumbnail), BlurHash: photo.BlurHash})
		files = append(files,
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Full}, Data: photo.Full.Data},
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Thumbnail}, Data: photo.Thumbnail.Data})
	}
	for i, alt := range draft.Alts {
		post.Images[i].Alt = alt
	}
	prepared := &Prepared{Post: post, Files: files, TakenAt: photos[0].Details.Time()}
	return prepared, s.addOriginals(prepared, draft.Uploads)
}

func formatOf(image blog.Encoded) blog.Format {
	return blog.Format{ContentType: image.ContentType, Width: image.Width, Height: image.Height, Bytes: len(image.Data)}
}

// Insert stores an imported post, whose id the caller chose. It is not
// announced as new, and repeating it undoes neither an edit nor a deletion.
func (s *Service) Insert(ctx context.Context, post *blog.Post, files []blog.File) error {
	return s.add(ctx, post, files, blog.PostChanged, true)
}

// Restore is Insert for a post from a backup, which no quota stops. If isNew it counts as posted on its own date.
func (s *Service) Restore(ctx context.Context, post *blog.Post, files []blog.File, isNew bool) error {
	err := s.write(ctx, post, files, blog.PostChanged)
	if err != nil {
		return err
	}
	if isNew {
		s.config.Stats.Count(post, post.ID.Time())
	}
	return err
}

func (s *Service) write(ctx context.Context, post *blog.Post, files []blog.File, kind blog.ChangeKind) (err error) {
	// Files that have been sent should get their post, though the caller has left.
	ctx = context.WithoutCancel(ctx)
	if files, err = s.putOriginals(ctx, post, files); err != nil {
		return err
	}
	if post.Media, err = s.config.Media.Put(ctx, post, files); err != nil {
		return err
	}
	if post.Media != blog.InDatabase {
		files = nil
	}
	err = changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.AddPost(ctx, post, files) },
		blog.Change{Kind: kind, Login: post.Author, Post: post.ID, Visibility: post.Visibility, Bytes: int64(post.AllBytes())})
	if err != nil {
		return err
	}
	if post.HasOutsideFiles() && s.lostToDeletion(ctx, post) {
		s.config.Work.Emit(ctx, deletionOf(post))
	}
	return nil
}

// lostToDeletion reports whether the post or its author was deleted while its
// files were on their way, too late for that deletion to free them.
func (s *Service) lostToDeletion(ctx context.Context, post *blog.Post) bool {
	if author, err := s.config.Accounts.Find(cache.Bypass(ctx), post.Author); err == nil && !author.Exists() {
		return true
	}
	stored, _, _ := s.config.Store.Post(ctx, post.Author, post.ID)
	return stored.Deleted
}

func (s *Service) idFor(author blog.Login, draft Draft) blog.PostID {
	switch {
	case draft.PostedAt.IsZero():
		return s.ids.Next(s.config.Now())
	case draft.IdempotencyKey == "":
		return blog.NewPostID(draft.PostedAt)
	}
	// A retry gets the same id, since it could not find a post from the past among the newest.
	seed := sha256.Sum256([]byte(idempotency.Hash(author, draft.IdempotencyKey)))
	return blog.PostIDAt(draft.PostedAt, [8]byte(seed[:]))
}
