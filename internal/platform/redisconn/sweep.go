package redisconn

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/mediocregopher/radix/v4"
)

// Sweep gives a TTL to each of the site's keys that has lost its own, and
// returns how many had. lifetimes has the TTL for each family, the part of a
// key's name up to its first colon; a key of another family gets a day.
func (c *Conn) Sweep(ctx context.Context, lifetimes map[string]time.Duration, dryRun bool) (repaired int, err error) {
	for cursor, more := "0", true; more; more = cursor != "0" {
		var keys []string
		if err := ctx.Err(); err != nil {
			return repaired, err
		}
		if err := c.Try(ctx, radix.Cmd(radix.Tuple{&cursor, &keys}, "SCAN", cursor, "MATCH", c.prefix+"*", "COUNT", "500")); err != nil {
			return repaired, err
		}
		endless, err := c.withoutTTL(ctx, keys)
		repaired += len(endless)
		if err != nil {
			return repaired, err
		}
		if !dryRun {
			if err := c.expire(ctx, endless, lifetimes); err != nil {
				return repaired, err
			}
		}
	}
	return repaired, nil
}

func (c *Conn) withoutTTL(ctx context.Context, keys []string) (endless []string, err error) {
	questions, ttls := radix.NewPipeline(), make([]int, len(keys))
	for i, key := range keys {
		questions.Append(radix.Cmd(&ttls[i], "TTL", key))
	}
	if err := c.Try(ctx, questions); err != nil {
		return nil, err
	}
	for i, key := range keys {
		if ttls[i] == -1 {
			endless = append(endless, key)
		}
	}
	return endless, nil
}

func (c *Conn) expire(ctx context.Context, keys []string, lifetimes map[string]time.Duration) error {
	repairs := radix.NewPipeline()
	for _, key := range keys {
		family, _, _ := strings.Cut(strings.TrimPrefix(key, c.prefix), ":")
		lifetime := cmp.Or(lifetimes[family], 24*time.Hour)
		repairs.Append(radix.Cmd(nil, "EXPIRE", key, strconv.Itoa(int(lifetime.Seconds())), "NX"))
	}
	return c.Try(ctx, repairs)
}
