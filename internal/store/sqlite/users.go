package sqlite

import (
	"context"
	"database/sql"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const userColumns = `login, display_name, bio, avatar, admin, private, photo_details, standing, reserved_for, password_hash,
	token_generation, spared_token, reset_code, reset_expires_at, gateway_id, revision, moderator, joined_at, trusted, language, only_chosen`

// userMarks has a place for each of userValues.
var userMarks = "?1" + strings.Repeat(", ?", strings.Count(userColumns, ","))

// notDeleted is a condition on the login that is bound first. It makes writes
// that race an account's deletion lose.
const notDeleted = "NOT EXISTS (SELECT 1 FROM users WHERE login = ?1 AND standing IN ('deleting', 'deleted'))"

func userValues(u blog.User) []any {
	return []any{
		u.Login, u.DisplayName, u.Bio, u.Avatar, u.IsAdmin(), u.Private, u.PhotoDetails, u.Standing, u.ReservedFor, u.PasswordHash,
		u.TokenGeneration, u.SparedToken[:], u.ResetCode[:], store.Seconds(u.ResetExpiresAt), u.GatewayID[:], u.Revision,
		u.Role == blog.Moderator, store.Seconds(u.JoinedAt), u.Trusted, u.Language, u.OnlyChosen,
	}
}

func scanUser(rows *sql.Rows) (u blog.User, err error) {
	var resetExpiresAt, joinedAt int64
	var isAdmin, isModerator bool
	err = rows.Scan(&u.Login, &u.DisplayName, &u.Bio, &u.Avatar, &isAdmin, &u.Private, &u.PhotoDetails, &u.Standing, &u.ReservedFor, &u.PasswordHash,
		&u.TokenGeneration, (*hashColumn)(&u.SparedToken), (*hashColumn)(&u.ResetCode), &resetExpiresAt, (*hashColumn)(&u.GatewayID), &u.Revision,
		&isModerator, &joinedAt, &u.Trusted, &u.Language, &u.OnlyChosen)
	u.Role, u.ResetExpiresAt, u.JoinedAt = blog.RoleOf(isAdmin, isModerator), store.Time(resetExpiresAt), store.Time(joinedAt)
	return u, err
}

// CreateUser implements store.Users.
func (s *Store) CreateUser(ctx context.Context, user blog.User) (bool, error) {
	if user.Login.IsRemote() {
		return s.createRemoteUser(ctx, user)
	}
	return s.write(ctx, ordinary, "INSERT INTO users ("+userColumns+") VALUES ("+userMarks+") ON CONFLICT DO NOTHING", userValues(user)...)
}

// ReplaceUser implements store.Users.
func (s *Store) ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error) {
	if user.Login.IsRemote() {
		return s.replaceRemoteUser(ctx, user, oldRevision)
	}
	return s.write(ctx, essential, "UPDATE users SET ("+userColumns+") = ("+userMarks+") WHERE login = ?1 AND revision = ?",
		append(userValues(user), oldRevision)...)
}

// User implements store.Users.
func (s *Store) User(ctx context.Context, login blog.Login) (blog.User, error) {
	if login.IsRemote() {
		return s.remoteUser(ctx, login)
	}
	user, _, err := get(ctx, s, scanUser, "SELECT "+userColumns+" FROM users WHERE login = ?", login)
	return user, err
}

// Users implements store.Users.
func (s *Store) Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	return list(ctx, s, scanUser, "SELECT "+userColumns+" FROM users WHERE login > ? ORDER BY login LIMIT ?", after, limit)
}
