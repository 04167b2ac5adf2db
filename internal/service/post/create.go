package post

import (
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// Draft is a post as someone sent it.
type Draft struct {
	Caption string
	// A draft has Uploads, or else Staged, which are images that Stage has stored.
	Uploads [][]byte
	Staged  []blog.Image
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

func (d Draft) images() int { return len(d.Uploads) + len(d.Staged) }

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
	if draft.AsTaken {
		if taken := prepared.Post.Images[0].Details.Decode().Time(); s.CanDate(taken) {
			draft.PostedAt = taken
		}
	}
	added := addition{Prepared: *prepared, kind: blog.PostAdded}
	if !draft.PostedAt.IsZero() {
		added.kind = blog.PostChanged // A post from the past is not announced as new.
	}
	if draft.IdempotencyKey != "" {
		return s.createOnce(ctx, added, draft)
	}
	// The id is made last, since readers' cursors may pass it while the post is unwritten. So the files need names of their own.
	added.makeID = func() blog.PostID { return s.idFor(author, draft) }
	for i := range draft.Uploads {
		added.Post.Images[i].Name = blog.NewID(s.config.Now())
	}
	if err := s.add(ctx, added); err != nil {
		if len(draft.Uploads) > 0 {
			s.abandon(ctx, added.Post)
		}
		return added.Post, err
	}
	return added.Post, nil
}

// createOnce names the files by the id that the key stands for, so that all attempts write the same ones.
func (s *Service) createOnce(ctx context.Context, added addition, draft Draft) (*blog.Post, error) {
	post := added.Post
	post.ID = s.idFor(post.Author, draft)
	stored, err := s.applyKey(ctx, post, draft)
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		if err := s.add(ctx, added); err != nil {
			// A post from the past keeps its id for ever, so a retry may always be on its way.
			if len(draft.Uploads) > 0 && draft.PostedAt.IsZero() {
				s.abandon(ctx, post)
			}
			return post, err
		}
		return post, nil
	case stored.IsGone():
		return post, nil
	}
	// The write is repeated, since the first may have reached only one replica.
	carried := slices.DeleteFunc(added.Files, func(file blog.File) bool {
		return stored.MediaOf(file.FileID) != blog.InDatabase || stored.Format(file.FileID) != post.Format(file.FileID)
	})
	post.Images = withAlts(stored.Images, post.Alts())
	if err := s.publish(ctx, post, carried, blog.PostChanged); err != nil {
		return nil, err
	}
	s.emitCreated(ctx, stored)
	return stored, nil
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

// Insert stores an imported post, whose id the caller chose. It is not
// announced as new, and repeating it undoes neither an edit nor a deletion.
func (s *Service) Insert(ctx context.Context, post *blog.Post, files []blog.File) error {
	return s.add(ctx, addition{Prepared: Prepared{Post: post, Files: files}, kind: blog.PostChanged, isImport: true})
}

// Restore is Insert for a post from a backup, which no quota stops. It counts as posted on its own date.
func (s *Service) Restore(ctx context.Context, post *blog.Post, files []blog.File) error {
	if err := s.write(ctx, addition{Prepared: Prepared{Post: post, Files: files}, kind: blog.PostChanged}); err != nil {
		return err
	}
	s.config.Stats.Count(post, post.ID.Time())
	if post.InTrash() {
		return s.expireLater(ctx, post)
	}
	return nil
}
