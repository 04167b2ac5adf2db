package redisconn

import (
	"context"
	"strings"
	"time"

	"github.com/redis/rueidis"
)

const sweepBatch = 500

// Sweep gives a TTL to each of the site's keys that has lost its own, and
// returns how many had. lifetimes has the TTL for each family, the part of a
// key's name up to its first colon; a key of another family gets a day.
func (c *Conn) Sweep(ctx context.Context, lifetimes map[string]time.Duration, dryRun bool) (repaired int, err error) {
	for cursor, more := uint64(0), true; more && err == nil; more = cursor != 0 {
		if err := ctx.Err(); err != nil {
			return repaired, err
		}
		err = c.Try(ctx, func(ctx context.Context, client rueidis.Client) error {
			page, err := client.Do(ctx, client.B().Scan().Cursor(cursor).Match(c.prefix+"*").Count(sweepBatch).Build()).AsScanEntry()
			if err != nil {
				return err
			}
			cursor = page.Cursor
			endless, err := withoutTTL(ctx, client, page.Elements)
			repaired += len(endless)
			if err != nil || dryRun {
				return err
			}
			return c.expire(ctx, client, endless, lifetimes)
		})
	}
	return repaired, err
}

func withoutTTL(ctx context.Context, client rueidis.Client, keys []string) (endless []string, err error) {
	questions := make(rueidis.Commands, len(keys))
	for i, key := range keys {
		questions[i] = client.B().Ttl().Key(key).Build()
	}
	for i, answer := range client.DoMulti(ctx, questions...) {
		ttl, err := answer.AsInt64()
		if err != nil {
			return nil, err
		}
		if ttl == -1 {
			endless = append(endless, keys[i])
		}
	}
	return endless, nil
}

func (c *Conn) expire(ctx context.Context, client rueidis.Client, keys []string, lifetimes map[string]time.Duration) error {
	repairs := make(rueidis.Commands, len(keys))
	for i, key := range keys {
		family, _, _ := strings.Cut(strings.TrimPrefix(key, c.prefix), ":")
		lifetime, known := lifetimes[family]
		if !known {
			lifetime = 24 * time.Hour
		}
		repairs[i] = client.B().Expire().Key(key).Seconds(int64(lifetime.Seconds())).Nx().Build()
	}
	return FirstError(client.DoMulti(ctx, repairs...))
}

// FirstError returns the first failure in a pipeline's results.
func FirstError(results []rueidis.RedisResult) error {
	for _, result := range results {
		if err := result.Error(); err != nil {
			return err
		}
	}
	return nil
}
