package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

type verifyCommand struct{ siteFlags }

func (c *verifyCommand) Run(ctx context.Context, streams console) error {
	if c.hasNoSite() {
		return fmt.Errorf("there is no site in %s; give its --data or --cassandra", c.describeStore())
	}
	return c.operate(ctx, streams, func(site *instance) error {
		checked, err := site.Upkeep.Verify(ctx, func(damage blog.Damage) { streams.printf("%s\n", damage) })
		if err != nil {
			return fmt.Errorf("the check stopped: %w", err)
		}
		streams.printf("Checked %s: posts %d (%s).\n", c.describeStore(), checked.Posts, humanize.IBytes(uint64(checked.Bytes)))
		if checked.Hurt > 0 {
			return fmt.Errorf("posts with a file that failed: %d; img2web restore mends them from a backup that has it", checked.Hurt)
		}
		return nil
	})
}
