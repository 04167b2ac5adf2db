package upload

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/service/post"
)

// Draft is a post whose pictures have been uploaded.
type Draft struct {
	// Its Alts are by position, and replace those of the uploads.
	post.Draft
	IDs []blog.ID
	// AltsByID replace those too.
	AltsByID map[blog.ID]string
}

var (
	errGone = blog.Errorf(blog.InvalidParameter, "one of the pictures is not on the server, or has expired; attach it again")
	// ErrPosted refuses a draft until its pictures are sent again.
	ErrPosted = blog.Errorf(blog.InvalidParameter, "one of the pictures has been posted already; to post it once more, attach it again")
)

// Post makes a post of the author's uploads, which it uses up. It moves no files.
func (s *Service) Post(ctx context.Context, author blog.User, draft Draft) (*blog.Post, error) {
	uploads, err := s.pick(ctx, author.Login, draft.IDs)
	if err != nil {
		return nil, err
	}
	draft.IDs = nil
	for _, upload := range uploads {
		draft.IDs = append(draft.IDs, upload.ID)
	}
	earlier, err := s.postOf(ctx, uploads)
	if err != nil {
		return nil, err
	}
	if !earlier.IsZero() {
		return s.postedEarlier(ctx, author, earlier, draft)
	}
	release, err := s.claim(ctx, author.Login, draft)
	if err != nil {
		return nil, err
	}
	made, err := s.create(ctx, author.Login, uploads, draft)
	if used, isUsed := errors.AsType[post.KeyUsedError](err); isUsed {
		// An earlier attempt, with other texts, may have made the post and not marked the uploads.
		if first, _ := s.postedEarlier(ctx, author, used.Post, draft); first != nil {
			made, err = first, nil
		}
	}
	if err != nil {
		// A write that may yet land keeps its claim: two posts must never share files.
		if blog.CodeOf(err) != blog.Unavailable || errors.Is(err, syscall.ENOSPC) {
			release()
		}
		return nil, err
	}
	var attaching sync.WaitGroup
	for i, upload := range uploads {
		upload.Post, upload.Position = made.ID, i
		attaching.Go(func() { s.attach(context.WithoutCancel(ctx), upload) })
	}
	attaching.Wait()
	return made, nil
}

func (s *Service) create(ctx context.Context, author blog.Login, uploads []blog.Upload, draft Draft) (*blog.Post, error) {
	for i, upload := range uploads {
		image, err := s.staged(ctx, upload)
		if err != nil {
			return nil, err
		}
		draft.Staged = append(draft.Staged, image)
		if i >= len(draft.Alts) {
			draft.Alts = append(draft.Alts, upload.Alt)
		}
		if alt, isReplaced := draft.AltsByID[upload.ID]; isReplaced {
			draft.Alts[i] = alt
		}
	}
	return s.config.Posts.Create(ctx, author, draft.Draft)
}

func (s *Service) attach(ctx context.Context, upload blog.Upload) {
	if err := s.config.Store.AttachUpload(ctx, upload); err != nil {
		s.config.Log.WarnContext(ctx, "a posted upload is left to expire", "error", err)
	}
	s.config.Posts.Settle(upload.ID)
}

// postOf returns the id of a post that has used one of the uploads, or zero.
func (s *Service) postOf(ctx context.Context, uploads []blog.Upload) (blog.PostID, error) {
	if at := slices.IndexFunc(uploads, isPosted); at >= 0 {
		return uploads[at].Post, nil
	}
	first := uploads[0]
	if s.config.Now().Sub(first.ID.Time()) < idempotency.Lifetime {
		return blog.PostID{}, nil
	}
	// A server may have died before it marked the uploads, and by now their key may be forgotten.
	owner, err := s.config.Posts.WithImage(ctx, first.Login, first.ID)
	if owner == nil {
		return blog.PostID{}, err
	}
	return owner.ID, nil
}

// claim takes a draft's uploads for one post, which the attempts with one key share.
// They are taken in order, so that of two posts that want the same ones, one gets them all.
// release leaves the claims of an earlier attempt, whose post may exist.
func (s *Service) claim(ctx context.Context, owner blog.Login, draft Draft) (release func(), _ error) {
	ctx, claim := context.WithoutCancel(ctx), idempotency.Hash(owner, cmp.Or(draft.IdempotencyKey, rand.Text()))
	ids := slices.SortedFunc(slices.Values(draft.IDs), blog.ID.Compare)
	var taken []blog.ID
	release = func() {
		for _, id := range taken {
			if err := s.config.Store.ReleaseUpload(ctx, owner, id, claim); err != nil {
				s.config.Log.WarnContext(ctx, "an upload is left claimed until it expires", "error", err)
			}
		}
	}
	for _, id := range ids {
		claimed, err := s.config.Store.ClaimUpload(ctx, owner, id, claim)
		if err != nil {
			release()
			return nil, err
		}
		if claimed == blog.Denied {
			release()
			return nil, ErrPosted
		}
		if claimed == blog.Taken {
			taken = append(taken, id)
		}
	}
	return release, nil
}

func (s *Service) pick(ctx context.Context, owner blog.Login, ids []blog.ID) (picked []blog.Upload, err error) {
	if len(ids) == 0 {
		return nil, blog.Errorf(blog.InvalidParameter, "every post on this site has a picture; attach one, and post again")
	}
	if len(ids) > blog.MaxImages {
		return nil, blog.Errorf(blog.InvalidParameter, "a post can have up to %d pictures, and this one has %d", blog.MaxImages, len(ids))
	}
	uploads, err := s.Recent(ctx, owner)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		at := slices.IndexFunc(uploads, func(upload blog.Upload) bool { return upload.ID == id })
		if at < 0 {
			return nil, errGone
		}
		if err := CheckReady(uploads[at]); err != nil {
			return nil, err
		}
		if !slices.Contains(picked, uploads[at]) {
			picked = append(picked, uploads[at])
		}
	}
	return picked, nil
}

// postedEarlier returns the post that has used an upload, if this is a retry of it.
func (s *Service) postedEarlier(ctx context.Context, author blog.User, id blog.PostID, draft Draft) (*blog.Post, error) {
	seen, err := s.config.Posts.Get(ctx, author, author.Login, id)
	if blog.CodeOf(err) == blog.NotFound {
		return nil, ErrPosted
	}
	if err != nil {
		return nil, err
	}
	if draft.IdempotencyKey == "" || !strings.HasPrefix(seen.Receipt, idempotency.Hash(author.Login, draft.IdempotencyKey)) {
		return nil, ErrPosted
	}
	if !isMadeOf(seen.Post, draft.IDs) {
		return nil, post.KeyUsedError{Post: id}.Conflict()
	}
	return seen.Post, nil
}

// KeepForRedraft keeps the pictures of a post that its author is about to delete, as
// spare uploads. An app's "delete and redraft" has no other copy of them.
// It returns those for which there was room, and none for anyone but the author.
func (s *Service) KeepForRedraft(ctx context.Context, actor blog.Login, doomed *blog.Post) (spares []blog.Upload, err error) {
	if actor != doomed.Author {
		return nil, nil
	}
	// A full disk must not keep a post from being deleted.
	for position := range doomed.Images {
		spare, err := s.keep(ctx, s.config.Posts.Copy(ctx, doomed, position), true)
		switch {
		case errors.Is(err, errFull), errors.Is(err, syscall.ENOSPC), blog.IsLost(err):
			return spares, nil
		case err != nil:
			return nil, err
		}
		spares = append(spares, spare)
	}
	return spares, nil
}

// PostMadeOf returns the author's post of just these uploads, or nil.
func (s *Service) PostMadeOf(ctx context.Context, author blog.User, ids []blog.ID) (*blog.Post, error) {
	recent, err := s.Recent(ctx, author.Login)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(recent, func(upload blog.Upload) bool { return upload.ID == ids[0] && isPosted(upload) })
	if at < 0 {
		return nil, nil
	}
	seen, err := s.config.Posts.Get(ctx, author, author.Login, recent[at].Post)
	if err != nil {
		return nil, blog.IgnoreNotFound(err)
	}
	if !isMadeOf(seen.Post, ids) {
		return nil, nil
	}
	return seen.Post, nil
}

// isMadeOf goes by their number for an older post, which does not say which uploads it has.
func isMadeOf(made *blog.Post, ids []blog.ID) bool {
	return slices.EqualFunc(made.Images, ids, func(image blog.Image, id blog.ID) bool { return image.Name == id || image.Name.IsZero() })
}
