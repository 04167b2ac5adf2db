package main

import (
	"context"
	"time"
)

type keyCommand struct {
	Add    keyAddCommand    `cmd:"" help:"Print a new key. It is not stored, and cannot be shown again."`
	List   keyListCommand   `cmd:"" help:"List the keys' names."`
	Delete keyDeleteCommand `cmd:"" help:"Revoke a key."`
}

// oneKey is a command on one key.
type oneKey struct {
	Name string `arg:"" help:"What the logs call the key."`
	siteFlags
}

type keyAddCommand struct{ oneKey }

func (c *keyAddCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		secret, err := site.Accounts.AddKey(ctx, c.Name)
		if err == nil {
			streams.printf("%s\n", secret)
		}
		return err
	})
}

type keyListCommand struct{ siteFlags }

func (c *keyListCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		keys, err := site.Accounts.Keys(ctx)
		for _, key := range keys {
			streams.printf("%s\t%s\n", key.Name, key.CreatedAt.Format(time.DateOnly))
		}
		return err
	})
}

type keyDeleteCommand struct{ oneKey }

func (c *keyDeleteCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		if err := site.Accounts.DeleteKey(ctx, c.Name); err != nil {
			return err
		}
		streams.printf("The key %s is revoked.\n", c.Name)
		return nil
	})
}
