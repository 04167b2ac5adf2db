package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

var (
	// The key comes last, so that an insert and an update bind the same values.
	userColumns = []string{
		"display_name", "bio", "admin", "standing", "password_hash", "token_generation", "spared_token", "revision", "login",
	}
	usersTable = table.New(table.Metadata{Name: "users", Columns: userColumns, PartKey: []string{"login"}})

	insertUser       = cql(usersTable.InsertBuilder().Unique().ToCql())
	updateUser       = cql(usersTable.UpdateBuilder(userColumns[:len(userColumns)-1]...).If(qb.Eq("revision")).ToCql())
	selectUser       = cql(usersTable.Get(userColumns...))
	selectUsers      = cql(qb.Select("users").Columns(userColumns...).LimitNamed("n").ToCql())
	selectUsersAfter = cql(qb.Select("users").Columns(userColumns...).Where(qb.Token("login").Gt()).LimitNamed("n").ToCql())
)

func userValues(u blog.User) []any {
	return []any{u.DisplayName, u.Bio, u.Admin, u.Standing, u.PasswordHash, u.TokenGeneration, u.SparedToken[:], u.Revision, u.Login}
}

func scanUser(rows *gocql.Iter) (u blog.User, found bool) {
	var spared []byte
	found = rows.Scan(&u.DisplayName, &u.Bio, &u.Admin, (*string)(&u.Standing), &u.PasswordHash,
		&u.TokenGeneration, &spared, &u.Revision, (*string)(&u.Login))
	copy(u.SparedToken[:], spared)
	return u, found
}

// CreateUser implements store.Users.
func (s *Store) CreateUser(ctx context.Context, user blog.User) (bool, error) {
	return s.writeUser(ctx, user, insertUser, userValues(user))
}

// ReplaceUser implements store.Users.
func (s *Store) ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error) {
	return s.writeUser(ctx, user, updateUser, append(userValues(user), oldRevision))
}

func (s *Store) writeUser(ctx context.Context, user blog.User, text statement, values []any) (bool, error) {
	obstacle, err := s.transact(ctx, text, values...)
	// A revision is random, so finding this one means that the write was ours.
	return err == nil && (obstacle == nil || obstacle["revision"] == user.Revision), err
}

// User implements store.Users.
func (s *Store) User(ctx context.Context, login blog.Login) (user blog.User, err error) {
	err = s.run(ctx, selectUser, []any{string(login)}, func(rows *gocql.Iter) { user, _ = scanUser(rows) })
	return user, err
}

// Users implements store.Users.
func (s *Store) Users(ctx context.Context, after blog.Login, limit int) (users []blog.User, err error) {
	text, values := selectUsersAfter, []any{after, limit}
	if after == "" {
		text, values = selectUsers, values[1:]
	}
	err = s.run(ctx, text, values, func(rows *gocql.Iter) {
		for user, found := scanUser(rows); found; user, found = scanUser(rows) {
			users = append(users, user)
		}
	})
	return users, err
}

func purgeStatement(t *table.Table) statement {
	return cql(qb.Delete(t.Name()).TimestampNamed("at").Where(qb.Eq(t.Metadata().PartKey[0])).ToCql())
}

const purgeParallelism = 32

// PurgeUser implements store.Users.
func (s *Store) PurgeUser(ctx context.Context, login blog.Login) error {
	// Other users' rows go first: this user's own lists are how a rerun finds them.
	if err := s.unlink(ctx, login, s.Followers, deleteSubscription); err != nil {
		return err
	}
	if err := s.unlink(ctx, login, s.Subscriptions, deleteFollower); err != nil {
		return err
	}
	var purges []gocql.BatchEntry
	for _, t := range []*table.Table{imagesTable, imageDataTable, tokensTable, subscriptionsTable, followersTable} {
		purges = append(purges, entry(purgeStatement(t), purgedForGood, login))
	}
	return s.writeTogether(ctx, purges)
}

// unlink removes login from the partition of everyone on its list.
func (s *Store) unlink(ctx context.Context, login blog.Login, list blog.LoginList, remove statement) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(purgeParallelism)
	for other, err := range blog.WalkLogins(ctx, login, list) {
		group.Go(func() error {
			if err != nil {
				return err
			}
			return s.write(ctx, remove, purgedForGood, other, login)
		})
	}
	return group.Wait()
}
