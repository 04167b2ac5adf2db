package upload

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/service/post"
)

// Draft is a post whose pictures have been uploaded.
type Draft struct {
	Caption string
	Uploads []blog.ID
	// Alts replace the alt texts of the uploads that they name.
	Alts       map[blog.ID]string
	Visibility blog.Visibility
	blog.Cover
	// IdempotencyKey, if set, makes a retry return the same post.
	IdempotencyKey string
}

var (
	errGone   = blog.Errorf(blog.InvalidParameter, "one of the pictures is not on the server, or has expired; attach it again")
	errPosted = blog.Errorf(blog.InvalidParameter, "one of the pictures has been posted already; to post it once more, attach it again")
)

// Post makes a post of the author's uploads, which it uses up.
func (s *Service) Post(ctx context.Context, author blog.User, draft Draft) (*blog.Post, error) {
	made, err := s.post(ctx, author, draft)
	if errors.Is(err, errNoUpload) {
		return s.post(ctx, author, draft) // An earlier attempt has just finished, and taken the bytes.
	}
	return made, err
}

func (s *Service) post(ctx context.Context, author blog.User, draft Draft) (made *blog.Post, err error) {
	uploads, err := s.pick(ctx, author.Login, draft.Uploads)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(uploads, isPosted); at >= 0 {
		return s.postedEarlier(ctx, author, uploads[at].Post, draft.IdempotencyKey)
	}
	alts := make([]string, len(uploads))
	for i, upload := range uploads {
		var replaced bool
		if alts[i], replaced = draft.Alts[upload.ID]; !replaced {
			alts[i] = upload.Alt
		}
	}
	release, err := s.claim(ctx, author.Login, draft)
	if err != nil {
		return nil, err
	}
	if err := s.withData(ctx, uploads, func(files [][]byte) (err error) {
		made, err = s.config.Posts.Create(ctx, author.Login, post.Draft{
			Caption: draft.Caption, Uploads: files, Alts: alts, Visibility: draft.Visibility, Cover: draft.Cover, IdempotencyKey: draft.IdempotencyKey,
		})
		return err
	}); err != nil {
		release()
		return nil, err
	}
	for i, upload := range uploads {
		upload.Post, upload.Position = made.ID, i
		if err := s.config.Store.AttachUpload(context.WithoutCancel(ctx), upload); err != nil {
			s.config.Log.WarnContext(ctx, "a posted upload is left to expire", "error", err)
		}
	}
	return made, nil
}

// claim takes a draft's uploads for one post, which the attempts with one key share.
// They are taken in order, so that of two posts that want the same ones, one gets them all.
func (s *Service) claim(ctx context.Context, owner blog.Login, draft Draft) (release func(), _ error) {
	ctx, claim := context.WithoutCancel(ctx), idempotency.Hash(owner, cmp.Or(draft.IdempotencyKey, rand.Text()))
	ids := slices.SortedFunc(slices.Values(draft.Uploads), blog.ID.Compare)
	release = func() {
		for _, id := range ids {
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
		if !claimed {
			release()
			return nil, errPosted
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
		if !slices.Contains(picked, uploads[at]) {
			picked = append(picked, uploads[at])
		}
	}
	return picked, nil
}

// postedEarlier returns the post that has used an upload, if this is a retry of it.
func (s *Service) postedEarlier(ctx context.Context, author blog.User, id blog.PostID, key string) (*blog.Post, error) {
	seen, err := s.config.Posts.Get(ctx, author, author.Login, id)
	if blog.CodeOf(err) == blog.NotFound {
		return nil, errPosted
	}
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(seen.Receipt, idempotency.Hash(author.Login, key)) {
		return nil, errPosted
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
	for position, image := range doomed.Images {
		spare := s.newUpload(doomed.Author, image)
		spare.Spare = true
		data, err := s.config.Posts.File(ctx, doomed, blog.FileID{Position: position, Rendition: blog.Full})
		if err == nil {
			spare, err = s.keep(ctx, spare, data)
		}
		switch {
		case errors.Is(err, errFull), errors.Is(err, post.ErrMissing):
			return spares, nil
		case err != nil:
			return nil, err
		}
		spares = append(spares, spare)
	}
	return spares, nil
}
