package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Usage is what a user stores, and may store.
type Usage struct {
	blog.Amount
	// ByVisibility counts the posts, for their author alone.
	ByVisibility map[blog.Visibility]int `json:"by_visibility,omitzero"`
	// Trash is for the author alone. Its bytes are among the others, and its posts are not.
	Trash *blog.Amount `json:"trash,omitzero"`
	// Quota is in bytes; 0 is none.
	Quota int64 `json:"quota"`
}

// Usage is for the user and for admins.
func (s *Service) Usage(ctx context.Context, viewer blog.User, login blog.Login) (Usage, error) {
	user, err := s.config.Accounts.Get(ctx, login, blog.NotFound)
	if err != nil {
		return Usage{}, err
	}
	if viewer.Login != user.Login && !viewer.IsAdmin() {
		return Usage{}, blog.Errorf(blog.Forbidden, "only %q or an admin can see this", login)
	}
	inventory, err := s.Inventory(ctx, user.Login)
	if err != nil {
		return Usage{}, err
	}
	usage := Usage{Amount: inventory.Amount, Quota: s.config.Quota}
	if viewer.Login == user.Login {
		usage.Trash = new(inventory.TrashAmount())
		usage.ByVisibility = map[blog.Visibility]int{}
		for _, visibility := range blog.Visibilities {
			usage.ByVisibility[visibility] = inventory.ByVisibility[visibility]
		}
	}
	return usage, nil
}

// Inventory is for services, which ask the visibility rule before they show any of it. It must not be changed.
func (s *Service) Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error) {
	return s.inventories.View(ctx).Get(ctx, author, func(ctx context.Context) (*blog.Inventory, error) { return s.config.Store.Inventory(ctx, author) })
}
