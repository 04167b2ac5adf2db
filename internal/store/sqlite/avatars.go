package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// PutAvatar implements store.Avatars.
func (s *Store) PutAvatar(ctx context.Context, login blog.Login, data []byte) error {
	if len(data) == 0 {
		return s.exec(ctx, "DELETE FROM avatars WHERE login = ?", login)
	}
	return s.add(ctx, withPictures(len(data)), "INSERT OR REPLACE INTO avatars SELECT ?1, ?2 WHERE "+notDeleted, login, data)
}

// Avatar implements store.Avatars.
func (s *Store) Avatar(ctx context.Context, login blog.Login) ([]byte, error) {
	data, _, err := get(ctx, s, scanValue[[]byte], "SELECT data FROM avatars WHERE login = ?", login)
	return data, err
}
