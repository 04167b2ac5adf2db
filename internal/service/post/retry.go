package post

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// KeyUsedError is the cause of a blog.IdempotencyConflict. It names the post that the key was used for, which may not exist.
type KeyUsedError struct{ Post blog.PostID }

func (e KeyUsedError) Error() string { return "the key belongs to post " + e.Post.String() }

// Conflict is the error that e is the cause of.
func (e KeyUsedError) Conflict() error {
	return blog.Causef(e, blog.IdempotencyConflict, "this Idempotency-Key was used for a different post; use a new key")
}

// applyKey gives a post its receipt, and returns the post that its key has made, if any. Otherwise it returns what
// the attempts with that key share: the id of a post from the past, or else a nonce. Keys settle attempts
// that are still in flight. They can be lost, so a stored post carries a receipt, which comes first.
func (s *Service) applyKey(ctx context.Context, post *blog.Post, draft Draft) (stored *blog.Post, reserved blog.PostID, err error) {
	key, content := idempotency.Hash(post.Author, draft.IdempotencyKey)+" ", draft.hash()
	post.Receipt = key + content
	if stored, err = s.recentWithKey(ctx, post.Author, key); err != nil {
		return nil, reserved, err
	}
	held := idempotency.Reservation{ID: s.proposalFor(post.Author, draft), Content: content}
	if stored == nil {
		held = s.config.Keys.Reserve(ctx, post.Author, draft.IdempotencyKey, held)
	}
	if stored == nil && !draft.PostedAt.IsZero() {
		if stored, err = s.stored(ctx, post.Author, held.ID); blog.IgnoreNotFound(err) != nil {
			return nil, reserved, err
		}
	}
	if stored != nil && stored.Receipt != "" {
		held = idempotency.Reservation{ID: stored.ID, Content: strings.TrimPrefix(stored.Receipt, key)}
	}
	if held.Content != content {
		return nil, reserved, KeyUsedError{held.ID}.Conflict()
	}
	return stored, held.ID, nil
}

func (s *Service) proposalFor(author blog.Login, draft Draft) blog.PostID {
	if draft.PostedAt.IsZero() {
		return blog.NewPostID(s.config.Now())
	}
	// A retry gets the same id, since it could not find a post from the past among the newest.
	seed := sha256.Sum256([]byte(idempotency.Hash(author, draft.IdempotencyKey)))
	return blog.PostIDAt(draft.PostedAt, [8]byte(seed[:]))
}

// isFirstToStore is true for one of the attempts with a key that overlapped, and so all stored the post.
func (s *Service) isFirstToStore(ctx context.Context, post *blog.Post) bool {
	if post.Receipt == "" {
		return true
	}
	claim := idempotency.Reservation{ID: post.ID, Content: rand.Text()}
	return s.config.Keys.Reserve(ctx, post.Author, "stored\n"+post.ID.String(), claim) == claim
}

// receiptReads are the sizes of the reads that look for a receipt. The first is nearly always
// enough, and together they cover what the default rate limit allows in a key's lifetime.
var receiptReads = []int{8, 120, 1800}

func (s *Service) recentWithKey(ctx context.Context, author blog.Login, key string) (*blog.Post, error) {
	oldest := s.config.Now().Add(-idempotency.Lifetime)
	var span blog.Span
	for _, span.Limit = range receiptReads {
		rows, err := s.config.Store.Posts(ctx, author, span)
		for _, row := range rows {
			if row.ID.Time().Before(oldest) {
				return nil, nil
			}
			if strings.HasPrefix(row.Receipt, key) {
				return &row, nil
			}
			span.From = row.ID
		}
		if err != nil {
			return nil, err
		}
		if len(rows) < span.Limit {
			return nil, nil
		}
	}
	return nil, nil
}

func (d *Draft) hash() string {
	hash := sha256.New()
	alts := make([]string, d.images())
	copy(alts, d.Alts)
	fmt.Fprintf(hash, "%q %q", d.Caption, alts)
	if !d.PostedAt.IsZero() {
		fmt.Fprint(hash, d.PostedAt.UTC())
	}
	// A plain post's hash is as it was before there were these, since receipts are stored.
	if d.Visibility != blog.Public || d.IsCovered() {
		fmt.Fprintf(hash, " %s %t %q", d.Visibility, d.Sensitive, d.Warning)
	}
	if d.Motion {
		fmt.Fprint(hash, " motion")
	}
	for position, upload := range d.Uploads {
		fmt.Fprintf(hash, " %d ", len(upload))
		hash.Write(upload)
		if file := d.Clips[position]; file != nil {
			hash.Write(file.Sum[:])
		}
	}
	for i := range d.Staged {
		fmt.Fprint(hash, " ", d.Staged[i].Name)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
