package cassandra

import (
	"context"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

func linkTable(name, owner, other string) *table.Table {
	return table.New(table.Metadata{Name: name, Columns: []string{owner, other}, PartKey: []string{owner}, SortKey: []string{other}})
}

var (
	subscriptionsTable = linkTable("subscriptions", "login_from", "login_to")
	followersTable     = linkTable("followers", "login_to", "login_from")

	insertSubscription  = cql(subscriptionsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteSubscription  = cql(subscriptionsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectSubscription  = cql(subscriptionsTable.Get("login_to"))
	countSubscriptions  = cql(subscriptionsTable.SelectBuilder().CountAll().ToCql())
	selectSubscriptions = cql(subscriptionsTable.SelectBuilder("login_to").Where(qb.Gt("login_to")).LimitNamed("n").ToCql())

	insertFollower  = cql(followersTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteFollower  = cql(followersTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectFollowers = cql(followersTable.SelectBuilder("login_from").Where(qb.Gt("login_from")).LimitNamed("n").ToCql())
)

// Subscribe implements store.Subscriptions. The two rows are in different
// partitions, and a logged batch would stall when one node of three is down.
func (s *Store) Subscribe(ctx context.Context, reader, author blog.Login) error {
	at := time.Now().UnixMicro()
	if err := s.write(ctx, insertFollower, author, reader, at); err != nil {
		return err
	}
	return s.write(ctx, insertSubscription, reader, author, at)
}

// Unsubscribe implements store.Subscriptions.
func (s *Store) Unsubscribe(ctx context.Context, reader, author blog.Login) error {
	at := time.Now().UnixMicro()
	if err := s.write(ctx, deleteSubscription, at, reader, author); err != nil {
		return err
	}
	return s.write(ctx, deleteFollower, at, author, reader)
}

// IsSubscribed implements store.Subscriptions.
func (s *Store) IsSubscribed(ctx context.Context, reader, author blog.Login) (bool, error) {
	return s.get(ctx, selectSubscription, []any{reader, author}, new(string))
}

// CountSubscriptions implements store.Subscriptions.
func (s *Store) CountSubscriptions(ctx context.Context, reader blog.Login) (count int, err error) {
	_, err = s.get(ctx, countSubscriptions, []any{reader}, &count)
	return count, err
}

// Subscriptions implements store.Subscriptions.
func (s *Store) Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error) {
	return s.logins(ctx, selectSubscriptions, reader, after, limit)
}

// Followers implements store.Subscriptions.
func (s *Store) Followers(ctx context.Context, author, after blog.Login, limit int) ([]blog.Login, error) {
	return s.logins(ctx, selectFollowers, author, after, limit)
}

func (s *Store) logins(ctx context.Context, text statement, owner, after blog.Login, limit int) (logins []blog.Login, err error) {
	err = s.run(ctx, text, []any{string(owner), string(after), limit}, func(rows *gocql.Iter) {
		logins = make([]blog.Login, 0, rows.NumRows())
		for login := ""; rows.Scan(&login); {
			logins = append(logins, blog.Login(login))
		}
	})
	return logins, err
}
