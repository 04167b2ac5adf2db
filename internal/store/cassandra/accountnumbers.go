package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	accountNumbersTable = table.New(table.Metadata{Name: "account_numbers", Columns: []string{"number", "login"}, PartKey: []string{"number"}})

	insertAccountNumber = cql(accountNumbersTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectAccountNumber = cql(accountNumbersTable.Get("login"))
	deleteAccountNumber = cql(accountNumbersTable.DeleteBuilder().TimestampNamed("at").ToCql())
)

// AddAccountNumber implements store.AccountNumbers.
func (s *Store) AddAccountNumber(ctx context.Context, login blog.Login) error {
	return s.write(ctx, insertAccountNumber.with(qb.M{"number": login.Number(), "login": login, "at": time.Now().UnixMicro()}))
}

// NumberedLogin implements store.AccountNumbers.
func (s *Store) NumberedLogin(ctx context.Context, number int64) (blog.Login, error) {
	login, _, err := get[blog.Login](ctx, s, selectAccountNumber.with(qb.M{"number": number}))
	return login, err
}

func (s *Store) eraseAccountNumber(ctx context.Context, login blog.Login) error {
	return s.write(ctx, deleteAccountNumber.with(qb.M{"number": login.Number(), "at": purgedForGood}))
}
