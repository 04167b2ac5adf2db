package app

import (
	"context"

	"github.com/img2web/img2web/internal/platform/changes"
)

// JoinRoll puts a roll over the notices, whether they go through Redis or nowhere.
// Every process on Cassandra does so. Call leave before Redis and the store are closed.
func (s *Shared) JoinRoll(ctx context.Context, config changes.RollConfig) (leave func(), err error) {
	config.Redis, _ = s.Notices.(*changes.Redis)
	roll, err := changes.NewRoll(ctx, config)
	if err != nil {
		return nil, err
	}
	s.Notices = roll
	return roll.Close, nil
}

// ready fails while the instance should get no requests.
func (s *Site) ready(ctx context.Context) error {
	if roll, ok := s.Notices.(*changes.Roll); ok {
		if err := roll.Ready(); err != nil {
			return err
		}
	}
	return s.Store.Ready(ctx)
}
