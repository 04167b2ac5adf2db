package cassandra

import (
	"context"
	"iter"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// erasers remove a deleted user's part in each kind of data, in this order. Each
// can run again. One that finds its rows through the user's own partitions comes
// before the eraser of those.
var erasers = []func(s *Store, ctx context.Context, login blog.Login) error{
	(*Store).eraseImport,
	(*Store).eraseReports,
	(*Store).eraseFromOthersLists,
	(*Store).eraseNotifications,
	(*Store).eraseReactions,
	(*Store).eraseAlbums,
	(*Store).eraseSuspension,
	(*Store).eraseTags,
	(*Store).eraseHeld,
	(*Store).eraseTerms,
	(*Store).eraseAccountNumber,
	partitionsOf(albumsTable, postAlbumsTable, devicesTable),
	partitionsOf(grantsTable, markersTable, uploadsTable, userTermsTable, checkpointsTable),
	partitionsOf(avatarsTable, pointersTable, countsTable, notificationsTable, causesTable),
	partitionsOf(imagesTable, imageDataTable, tokensTable, subscriptionsTable, followersTable, tiesTable),
}

// PurgeUser implements store.Users.
func (s *Store) PurgeUser(ctx context.Context, login blog.Login) error {
	for _, erase := range erasers {
		if err := erase(s, ctx, login); err != nil {
			return err
		}
	}
	return nil
}

// partitionsOf returns the eraser of tables whose partition key is a login.
func partitionsOf(tables ...*table.Table) func(*Store, context.Context, blog.Login) error {
	return func(s *Store, ctx context.Context, login blog.Login) error {
		var purges []bound
		for _, t := range tables {
			purge := cql(qb.Delete(t.Name()).TimestampNamed("at").Where(qb.EqNamed(t.Metadata().PartKey[0], "login")).ToCql())
			purges = append(purges, purge.with(qb.M{"at": purgedForGood, "login": login}))
		}
		return s.writeTogether(ctx, purges...)
	}
}

const eraseParallelism = 32

// eraseEach calls erase for all that a walk yields, several at a time.
func eraseEach[T any](ctx context.Context, walk iter.Seq2[T, error], erase func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(eraseParallelism)
	for item, err := range walk {
		group.Go(func() error {
			if err != nil {
				return err
			}
			return erase(ctx, item)
		})
	}
	return group.Wait()
}
