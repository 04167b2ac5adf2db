package upkeep

import (
	"context"
	"errors"
	"syscall"
)

// Ready fails while the store cannot serve. If that is for a full disk, the trash begins to give way at once.
func (s *Service) Ready(ctx context.Context) error {
	err := s.config.Store.Ready(ctx)
	if errors.Is(err, syscall.ENOSPC) {
		s.hurryRoom.Do(func() { err = errors.Join(err, s.config.Work.Restart(ctx, roomJob)) })
	}
	return err
}

// makeRoom erases the oldest trash while the disk is too full for a post.
func (s *Service) makeRoom(ctx context.Context) error {
	err := s.config.Posts.WithRoom(ctx, "", func() error { return s.config.Store.Ready(ctx) })
	if errors.Is(err, syscall.ENOSPC) {
		return nil
	}
	return err
}
