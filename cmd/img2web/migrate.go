package main

import (
	"context"

	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/sqlite"
)

type replicationFlag struct {
	ReplicationFactor int `group:"Storage" placeholder:"N" help:"Replicas in each datacenter for a new keyspace. By default the lesser of 3 and its nodes."`
}

type migrateCommand struct {
	siteFlags
	replicationFlag
}

func (c *migrateCommand) Run(ctx context.Context, streams console) error {
	return c.migrate(ctx, streams, c.ReplicationFactor)
}

func (f *siteFlags) migrate(ctx context.Context, streams console, replicas int) error {
	if !f.usesCassandra() {
		embedded, err := sqlite.Open(ctx, f.Data)
		if err != nil {
			return err
		}
		streams.printf("The embedded store in %s is up to date.\n", f.Data)
		return embedded.Close()
	}
	replication, err := cassandra.Migrate(ctx, f.cassandraConfig(f.logger(streams)), replicas)
	if err != nil {
		return err
	}
	delete(replication, "class")
	streams.printf("Keyspace %s is at schema version %d.\n", f.Keyspace, store.Version)
	for datacenter, factor := range replication {
		streams.printf("Replicas in %s: %s.\n", datacenter, factor)
	}
	return nil
}
