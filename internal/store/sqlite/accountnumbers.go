package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// AddAccountNumber implements store.AccountNumbers.
func (s *Store) AddAccountNumber(ctx context.Context, login blog.Login) error {
	return s.exec(ctx, "INSERT INTO account_numbers (login, number) SELECT ?1, ?2 WHERE "+notDeleted+" ON CONFLICT DO NOTHING", login, login.Number())
}

// NumberedLogin implements store.AccountNumbers.
func (s *Store) NumberedLogin(ctx context.Context, number int64) (blog.Login, error) {
	login, _, err := get(ctx, s, scanValue[blog.Login], "SELECT login FROM account_numbers WHERE number = ?", number)
	return login, err
}
