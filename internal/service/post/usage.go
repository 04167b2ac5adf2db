package post

import (
	"context"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// Usage is what a user stores, and may store.
type Usage struct {
	blog.Amount
	// ByVisibility counts the posts, for their author alone.
	ByVisibility map[blog.Visibility]int `json:"by_visibility,omitzero"`
	// Quota is in bytes; 0 is none.
	Quota int64 `json:"quota"`
}

// Usage is for the user and for admins.
func (s *Service) Usage(ctx context.Context, viewer blog.User, login blog.Login) (Usage, error) {
	user, err := s.config.Accounts.Get(ctx, login, blog.NotFound)
	if err != nil {
		return Usage{}, err
	}
	if viewer.Login != user.Login && !viewer.Admin {
		return Usage{}, blog.Errorf(blog.Forbidden, "only %q or an admin can see this", login)
	}
	inventory, err := s.Inventory(ctx, user.Login)
	if err != nil {
		return Usage{}, err
	}
	usage := Usage{Amount: inventory.Amount, Quota: s.config.Quota}
	if viewer.Login == user.Login {
		usage.ByVisibility = map[blog.Visibility]int{}
		for _, visibility := range blog.Visibilities {
			usage.ByVisibility[visibility] = inventory.ByVisibility[visibility]
		}
	}
	return usage, nil
}

// withinQuota runs a post's write if its author has room. Each check here sees the post
// before it, so only the one that each other instance is storing can pass the quota.
func (s *Service) withinQuota(ctx context.Context, post *blog.Post, isImport bool, write func() error) error {
	if s.config.Quota == 0 {
		return write()
	}
	defer s.storing.Lock(post.Author)()

	// Without notices, the estimate may lack what other instances have stored. An import
	// relies on it all the same, for up to a minute, since a count reads every post.
	if !s.config.Notices.CatchUp(ctx) && !isImport {
		s.storage.Drop(post.Author)
	}
	room, err := s.storage.HasRoom(ctx, post.Author, int64(post.AllBytes()))
	if err != nil {
		return err
	}
	if room {
		return write()
	}
	// An overlapping retry may have taken the last of the room with this very post.
	_, isStored, err := s.config.Store.Post(ctx, post.Author, post.ID)
	if err != nil {
		return err
	}
	if isStored {
		return write()
	}
	return blog.Errorf(blog.QuotaExceeded, "this post would take you past your %s of storage; delete some posts to make room", humanize.IBytes(uint64(s.config.Quota)))
}
