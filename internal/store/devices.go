package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Devices holds subscriptions to Web Push.
type Devices interface {
	// PutDevice adds or replaces one.
	PutDevice(ctx context.Context, device blog.Device) error
	// Devices returns all of a user's, in no stated order.
	Devices(ctx context.Context, login blog.Login) ([]blog.Device, error)
	DeleteDevice(ctx context.Context, id blog.TokenID) error
	// DeviceOwners pages through the users who have any, in an order of the store's own.
	DeviceOwners(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error)
}
