package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const (
	remoteColumns     = "login, display_name, bio, avatar, joined_at, standing, reserved_for, revision"
	remoteMarks       = "?1, ?, ?, ?, ?, ?, ?, ?"
	selectRemoteUsers = "SELECT " + remoteColumns + " FROM remote_users WHERE "
)

func remoteValues(u blog.User) []any {
	return []any{u.Login, u.DisplayName, u.Bio, u.Avatar, store.Seconds(u.JoinedAt), u.Standing, u.ReservedFor, u.Revision}
}

func scanRemoteUser(rows *sql.Rows) (u blog.User, err error) {
	var joinedAt int64
	err = rows.Scan(&u.Login, &u.DisplayName, &u.Bio, &u.Avatar, &joinedAt, &u.Standing, &u.ReservedFor, &u.Revision)
	u.JoinedAt = store.Time(joinedAt)
	return u, err
}

func (s *Store) createRemoteUser(ctx context.Context, user blog.User) (bool, error) {
	return s.write(ctx, ordinary, "INSERT OR IGNORE INTO remote_users VALUES ("+remoteMarks+")", remoteValues(user)...)
}

func (s *Store) replaceRemoteUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error) {
	return s.write(ctx, essential, "UPDATE remote_users SET ("+remoteColumns+") = ("+remoteMarks+") WHERE login = ?1 AND revision = ?",
		append(remoteValues(user), oldRevision)...)
}

func (s *Store) remoteUser(ctx context.Context, login blog.Login) (blog.User, error) {
	user, _, err := get(ctx, s, scanRemoteUser, selectRemoteUsers+"login = ?", login)
	return user, err
}

// RemoteUsers implements store.Users.
func (s *Store) RemoteUsers(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	return list(ctx, s, scanRemoteUser, selectRemoteUsers+"login > ? ORDER BY login LIMIT ?", after, limit)
}
