package sqlite

import (
	"context"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// erasers remove a deleted user's part in each kind of data, in this order. ?1 is the login.
var erasers = []string{
	"DELETE FROM reports WHERE ?1 IN (reporter, accused, post_author)",
	"DELETE FROM subscriptions WHERE login_from = ?1 OR login_to = ?1",
	"DELETE FROM requests WHERE login_from = ?1 OR login_to = ?1",
	"DELETE FROM blocks WHERE login_from = ?1 OR login_to = ?1",
	"DELETE FROM mutes WHERE login_from = ?1 OR login_to = ?1",
	"DELETE FROM bells WHERE login_from = ?1 OR login_to = ?1",
	"DELETE FROM devices WHERE login = ?1",
	"DELETE FROM album_posts WHERE login = ?1 OR author = ?1",
	"DELETE FROM albums WHERE login = ?1",
	"DELETE FROM imports WHERE login = ?1",
	"DELETE FROM notifications WHERE ?1 IN (recipient, sender, author)",
	"DELETE FROM read_marks WHERE login = ?1",
	"DELETE FROM likes WHERE login = ?1 OR author = ?1",
	"DELETE FROM comments WHERE login = ?1 OR author = ?1",
	emptyReposts + " AND substr(repost_of, 38) = ?1", // The author follows an id and a space.
	"DELETE FROM counts WHERE login = ?1",
	"DELETE FROM suspensions WHERE login = ?1",
	"DELETE FROM tags WHERE author = ?1",
	"DELETE FROM terms WHERE login = ?1",
	"DELETE FROM checkpoints WHERE login = ?1",
	"DELETE FROM avatars WHERE login = ?1",
	"DELETE FROM grants WHERE login = ?1",
	"DELETE FROM markers WHERE login = ?1",
	"DELETE FROM account_numbers WHERE login = ?1",
	"DELETE FROM tokens WHERE login = ?1",
	"DELETE FROM images WHERE login = ?1",
}

// purgeFiles deletes some of a user's files: one, and any more that make up 4 MiB.
const purgeFiles = `
	DELETE FROM image_data WHERE rowid IN (
		SELECT id FROM (
			SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS before
			FROM (SELECT rowid AS id, length(data) AS bytes FROM image_data WHERE login = ? LIMIT 64)
		) WHERE before < 4 << 20)`

// PurgeUser implements store.Users.
func (s *Store) PurgeUser(ctx context.Context, login blog.Login) error {
	if err := s.deleteInBatches(ctx, purgeFiles, login); err != nil {
		return err
	}
	if err := s.deleteInBatches(ctx, "DELETE FROM uploads WHERE rowid IN (SELECT rowid FROM uploads WHERE login = ? LIMIT 1)", login); err != nil {
		return err
	}
	return s.exec(ctx, strings.Join(erasers, ";\n"), login)
}
