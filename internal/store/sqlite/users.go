package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

const userColumns = "login, display_name, bio, admin, standing, password_hash, token_generation, spared_token, revision"

// notDeleted is a condition on the login that is bound first. It makes writes
// that race an account's deletion lose.
const notDeleted = "NOT EXISTS (SELECT 1 FROM users WHERE login = ?1 AND standing IN ('deleting', 'deleted'))"

func userValues(u blog.User) []any {
	return []any{u.Login, u.DisplayName, u.Bio, u.Admin, u.Standing, u.PasswordHash, u.TokenGeneration, u.SparedToken[:], u.Revision}
}

func scanUser(rows *sql.Rows) (u blog.User, err error) {
	var spared []byte
	err = rows.Scan(&u.Login, &u.DisplayName, &u.Bio, &u.Admin, &u.Standing, &u.PasswordHash, &u.TokenGeneration, &spared, &u.Revision)
	copy(u.SparedToken[:], spared)
	return u, err
}

// CreateUser implements store.Users.
func (s *Store) CreateUser(ctx context.Context, user blog.User) (bool, error) {
	return s.write(ctx, "INSERT INTO users ("+userColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", userValues(user)...)
}

// ReplaceUser implements store.Users.
func (s *Store) ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error) {
	return s.write(ctx, "UPDATE users SET ("+userColumns+") = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE login = ?1 AND revision = ?10",
		append(userValues(user), oldRevision)...)
}

// User implements store.Users.
func (s *Store) User(ctx context.Context, login blog.Login) (blog.User, error) {
	user, _, err := get(ctx, s, scanUser, "SELECT "+userColumns+" FROM users WHERE login = ?", login)
	return user, err
}

// Users implements store.Users.
func (s *Store) Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	return list(ctx, s, scanUser, "SELECT "+userColumns+" FROM users WHERE login > ? ORDER BY login LIMIT ?", after, limit)
}

// PurgeUser implements store.Users.
func (s *Store) PurgeUser(ctx context.Context, login blog.Login) error {
	// A few files at a time, so that other writers get their turn.
	for more := true; more; {
		var err error
		more, err = s.write(ctx, "DELETE FROM image_data WHERE rowid IN (SELECT rowid FROM image_data WHERE login = ? LIMIT 64)", login)
		if err != nil {
			return err
		}
	}
	_, err := s.write(ctx, `
		DELETE FROM images WHERE login = ?1;
		DELETE FROM tokens WHERE login = ?1;
		DELETE FROM subscriptions WHERE login_from = ?1 OR login_to = ?1`, login)
	return err
}
