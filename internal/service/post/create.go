package post

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// Draft is a post as someone sent it.
type Draft struct {
	Caption string
	// A draft has Uploads, or else Staged, which are images that Stage has stored.
	Uploads [][]byte
	Staged  []blog.Image
	// Clips are by position. Where the upload is not empty, the two are a Live Photo. The caller closes them.
	Clips map[int]*clip.File
	// Motion publishes the clips within Motion Photos.
	Motion bool
	// Alts may be fewer than the images.
	Alts       []string
	Visibility blog.Visibility
	blog.Cover
	// PostedAt, if set, dates the post in the past.
	PostedAt time.Time
	// AsTaken stands in for PostedAt. It dates the post when its first picture was taken, if that is known.
	AsTaken bool
	// IdempotencyKey, if set, makes a retry return the same post.
	IdempotencyKey string
}

// AddClip adds a clip, with its still if it is a Live Photo's.
func (d *Draft) AddClip(still []byte, file *clip.File) {
	if d.Clips == nil {
		d.Clips = map[int]*clip.File{}
	}
	d.Clips[len(d.Uploads)], d.Uploads = file, append(d.Uploads, still)
}

func (d *Draft) images() int { return len(d.Uploads) + len(d.Staged) }

// earliestPostedAt is the year of the first photograph.
var earliestPostedAt = time.Date(1826, 1, 1, 0, 0, 0, 0, time.UTC)

// CanDate reports whether a post may be given this date.
func (s *Service) CanDate(at time.Time) bool {
	return !at.Before(earliestPostedAt) && !at.After(s.config.Now())
}

// Create makes a post, which one write to the store publishes.
func (s *Service) Create(ctx context.Context, author blog.Login, draft Draft) (*blog.Post, error) {
	if !draft.PostedAt.IsZero() && !s.CanDate(draft.PostedAt) {
		return nil, blog.Errorf(blog.InvalidParameter, "posted_at must not be in the future, or before %d", earliestPostedAt.Year())
	}
	prepared, err := s.Prepare(ctx, author, draft)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	if draft.AsTaken {
		if taken := prepared.Post.Images[0].Details.Decode().Time(); s.CanDate(taken) {
			draft.PostedAt = taken
		}
	}
	added := addition{Prepared: *prepared}
	if draft.IdempotencyKey != "" {
		return s.createOnce(ctx, added, draft)
	}
	if draft.PostedAt.IsZero() {
		added.chooseID = func(offered blog.PostID) blog.PostID { return offered }
	} else {
		added.Post.ID = blog.NewPostID(draft.PostedAt)
	}
	nameImages(added.Post, draft, blog.NewPostID(s.config.Now()))
	return added.Post, s.addOrAbandon(ctx, added, draft)
}

// nameImages names the files of a draft's uploads by a nonce, since the post may have no id until they are stored.
func nameImages(post *blog.Post, draft Draft, nonce blog.PostID) {
	for i := range draft.Uploads {
		seed := sha256.Sum256(fmt.Append(nil, nonce, i))
		post.Images[i].Name = blog.ID(blog.PostIDAt(nonce.Time(), [8]byte(seed[:])))
	}
}

func (s *Service) addOrAbandon(ctx context.Context, added addition, draft Draft) error {
	err := s.add(ctx, added)
	if err == nil {
		return nil
	}
	if len(draft.Uploads) > 0 {
		s.Abandon(ctx, added.Post)
	}
	return err
}

// createOnce makes all the attempts with one key write the same files, and the same post.
func (s *Service) createOnce(ctx context.Context, added addition, draft Draft) (*blog.Post, error) {
	post := added.Post
	stored, reserved, err := s.applyKey(ctx, post, draft)
	switch {
	case err != nil:
		return nil, err
	case stored != nil:
		return s.repeat(ctx, added.Prepared, stored)
	case !draft.PostedAt.IsZero():
		// A post from the past keeps its id for ever, so a retry may always be on its way, and its files are never abandoned.
		post.ID, added.isStored = reserved, s.isStoredAs(ctx, post)
		return post, s.add(ctx, added)
	}
	nameImages(post, draft, reserved)
	added.chooseID = func(offered blog.PostID) blog.PostID {
		return s.config.Keys.Reserve(ctx, post.Author, "id\n"+reserved.String(), idempotency.Reservation{ID: offered}).ID
	}
	added.isStored = func() (bool, error) {
		stored, err := s.recentWithKey(ctx, post.Author, post.Receipt)
		return stored != nil, err
	}
	return post, s.addOrAbandon(ctx, added, draft)
}

// repeat writes a stored post again, since the first write may have reached only one replica.
func (s *Service) repeat(ctx context.Context, retry Prepared, stored *blog.Post) (*blog.Post, error) {
	post := retry.Post
	if post.ID = stored.ID; stored.IsGone() {
		return post, nil
	}
	carried := slices.DeleteFunc(retry.Files, func(file blog.File) bool {
		return stored.MediaOf(file.FileID) != blog.InDatabase || stored.Format(file.FileID) != post.Format(file.FileID)
	})
	// The first write may have been held. A release is later than this one.
	post.Images, post.Held = withAlts(stored.Images, post.Alts()), stored.Held
	if err := s.insert(ctx, post, carried); err != nil {
		return nil, err
	}
	s.emitCreated(ctx, stored, false)
	return stored, nil
}

func (s *Service) isStoredAs(ctx context.Context, post *blog.Post) func() (bool, error) {
	return func() (bool, error) {
		_, found, err := s.config.Store.Post(ctx, post.Author, post.ID)
		return found, err
	}
}

// Insert stores an imported post, whose id the caller chose. It is not
// announced as new, and repeating it undoes neither an edit nor a deletion.
func (s *Service) Insert(ctx context.Context, post *blog.Post, files []blog.File) error {
	return s.add(ctx, addition{Prepared: Prepared{Post: post, Files: files}, isImport: true, isStored: s.isStoredAs(ctx, post)})
}

// Restore is Insert for a post from a backup, which no quota stops. It counts as posted on its own date.
func (s *Service) Restore(ctx context.Context, post *blog.Post, files []blog.File) error {
	if post.Author.IsRemote() {
		return s.insert(ctx, s.withCache(post), nil)
	}
	if err := s.write(ctx, addition{Prepared: Prepared{Post: post, Files: files}, isRestored: true}); err != nil {
		return err
	}
	s.config.Stats.Count(post, post.ID.Time())
	if post.InTrash() {
		return s.expireLater(ctx, post)
	}
	return nil
}
