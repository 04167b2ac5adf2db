package main

import (
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

type sweepCommand struct {
	siteFlags
	DryRun bool `help:"Say what would be done, and change nothing."`
}

func (c *sweepCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		if c.DryRun {
			streams.printf("Dry run: nothing is changed.\n")
		}
		// One part's failure does not keep the others from their work.
		return errors.Join(c.finishTasks(ctx, streams, site), c.repairStore(ctx, site), c.freeMedia(ctx, streams, site), c.repairRedis(ctx, streams, site))
	})
}

// finishTasks also reports the accounts whose deletion is under way.
func (c *sweepCommand) finishTasks(ctx context.Context, streams console, site *instance) error {
	var deleting []blog.Login
	for user, err := range blog.WalkUsers(ctx, "", site.Store.Users) {
		if err != nil {
			return err
		}
		if user.Standing == blog.Deleting {
			deleting = append(deleting, user.Login)
		}
	}
	streams.printf("Interrupted account deletions: %d\n", len(deleting))
	for _, login := range deleting {
		streams.printf("  %s\n", login)
	}
	if c.DryRun {
		return nil
	}
	return site.Work.Drain(ctx)
}

// repairStore mends derived data, and then has the store give back the space of all that is deleted.
func (c *sweepCommand) repairStore(ctx context.Context, site *instance) error {
	if c.DryRun {
		return nil
	}
	return errors.Join(site.Upkeep.Repair(ctx), site.Store.Compact(ctx))
}

func (c *sweepCommand) freeMedia(ctx context.Context, streams console, site *instance) error {
	stores, err := site.Media.Sweep(ctx, media.Sweep{Before: time.Now().Add(-media.Grace), DryRun: c.DryRun})
	for _, swept := range stores {
		streams.printf("Unowned objects in %s: %d (%s)\n", swept.Store, swept.Objects, humanize.IBytes(uint64(swept.Bytes)))
	}
	return err
}

func (c *sweepCommand) repairRedis(ctx context.Context, streams console, site *instance) error {
	if site.redis == nil {
		return nil
	}
	repaired, err := site.redis.Sweep(ctx, map[string]time.Duration{
		changes.RedisFamily:     changes.RedisLifetime,
		idempotency.RedisFamily: idempotency.Lifetime,
		ratelimit.RedisFamily:   time.Hour, // the longest default window
	}, c.DryRun)
	streams.printf("Redis keys without a TTL: %d\n", repaired)
	return err
}
