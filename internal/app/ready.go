package app

import (
	"context"

	"github.com/img2web/img2web/internal/platform/changes"
)

// ready fails while the instance should get no requests.
func (s *Site) ready(ctx context.Context) error {
	if roll, ok := s.Notices.(*changes.Roll); ok {
		if err := roll.Ready(); err != nil {
			return err
		}
	}
	return s.Store.Ready(ctx)
}
