package post

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"github.com/img2web/img2web/internal/blog"
)

// WithRoom runs a write for an author. While that finds a disk full, it erases the oldest post in the trash and tries again.
func (s *Service) WithRoom(ctx context.Context, author blog.Login, write func() error) error {
	for {
		failure := write()
		if !errors.Is(failure, syscall.ENOSPC) {
			return failure
		}
		oldest, found, err := s.oldestTrashed(ctx, author)
		if !found {
			return errors.Join(failure, err)
		}
		if !s.wouldMakeRoom(ctx, oldest, failure) {
			return failure
		}
		if err := blog.IgnoreNotFound(s.EraseTrashed(ctx, oldest.Author, oldest.ID)); err != nil {
			return errors.Join(failure, err)
		}
	}
}

// wouldMakeRoom is false if it is a folder's disk that is full, and the post has nothing in that folder.
func (s *Service) wouldMakeRoom(ctx context.Context, trashed blog.PostRef, failure error) bool {
	full, isOutside := errors.AsType[blog.MediaError](failure)
	if !isOutside {
		return true
	}
	post, err := s.stored(ctx, trashed.Author, trashed.ID)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(post.FileIDs(), func(file blog.FileID) bool { return post.MediaOf(file) == full.Media })
}

// oldestTrashed is anyone's if the store can say, and otherwise the author's.
func (s *Service) oldestTrashed(ctx context.Context, author blog.Login) (_ blog.PostRef, found bool, _ error) {
	oldest, found, err := s.config.Store.OldestTrashed(ctx)
	if err != nil {
		return oldest, false, err
	}
	if found || author == "" {
		return oldest, found, nil
	}
	inventory, err := s.config.Store.Inventory(ctx, author)
	if err != nil {
		return oldest, false, err
	}
	if len(inventory.Trash) == 0 {
		return oldest, false, nil
	}
	return blog.PostRef{Author: author, ID: inventory.LongestTrashedFirst()[0].ID}, true, nil
}
