package post

import (
	"context"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// need is what a write adds to its author's storage.
type need struct {
	author   blog.Login
	bytes    int64
	isImport bool
	// isStored, if set, reports whether what is written has the room already.
	isStored func() (bool, error)
}

// withinQuota runs a write if its author has room, or their trash can make it. Each check here
// sees the write before it, so only the one that each other instance is making can pass the quota.
func (s *Service) withinQuota(ctx context.Context, n need, attempt func() error) error {
	write := func() error { return s.WithRoom(context.WithoutCancel(ctx), n.author, attempt) }
	if s.config.Quota == 0 {
		return write()
	}
	defer s.storing.Lock(n.author)()

	// Without notices, the estimate may lack what other instances have stored. An import
	// relies on it all the same, for up to a minute, since each of its posts makes a count read them all.
	if !s.config.Notices.CatchUp(ctx) && !n.isImport {
		s.storage.Drop(n.author)
	}
	room, err := s.storage.HasRoom(ctx, n.author, n.bytes)
	if err != nil {
		return err
	}
	if !room && n.isStored != nil {
		// An overlapping retry may have taken the last of the room with this very post.
		if room, err = n.isStored(); err != nil {
			return err
		}
	}
	if !room {
		if err := s.takeFromTrash(ctx, n); err != nil {
			return err
		}
	}
	return write()
}

// takeFromTrash erases as few posts as make the room, and none if all would not.
func (s *Service) takeFromTrash(ctx context.Context, n need) error {
	inventory, err := s.config.Store.Inventory(ctx, n.author)
	if err != nil {
		return err
	}
	lacking := inventory.Bytes + n.bytes - s.config.Quota
	if lacking > inventory.TrashAmount().Bytes {
		return blog.Errorf(blog.QuotaExceeded, "this post would take you past your %s of storage; delete some posts to make room", humanize.IBytes(uint64(s.config.Quota)))
	}
	for _, trashed := range inventory.LongestTrashedFirst() {
		if lacking <= 0 {
			break
		}
		err := s.EraseTrashed(ctx, n.author, trashed.ID)
		if blog.CodeOf(err) == blog.NotFound {
			return s.takeFromTrash(ctx, n) // It has just been brought back.
		}
		if err != nil {
			return err
		}
		lacking -= trashed.Bytes
	}
	return nil
}
