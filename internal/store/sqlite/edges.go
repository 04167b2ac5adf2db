package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Subscribe implements store.Subscriptions.
func (s *Store) Subscribe(ctx context.Context, reader, author blog.Login) error {
	_, err := s.write(ctx, "INSERT INTO subscriptions VALUES (?, ?) ON CONFLICT DO NOTHING", reader, author)
	return err
}

// Unsubscribe implements store.Subscriptions.
func (s *Store) Unsubscribe(ctx context.Context, reader, author blog.Login) error {
	_, err := s.write(ctx, "DELETE FROM subscriptions WHERE login_from = ? AND login_to = ?", reader, author)
	return err
}

// IsSubscribed implements store.Subscriptions.
func (s *Store) IsSubscribed(ctx context.Context, reader, author blog.Login) (bool, error) {
	_, found, err := get(ctx, s, scanValue[int], "SELECT 1 FROM subscriptions WHERE login_from = ? AND login_to = ?", reader, author)
	return found, err
}

// CountSubscriptions implements store.Subscriptions.
func (s *Store) CountSubscriptions(ctx context.Context, reader blog.Login) (int, error) {
	count, _, err := get(ctx, s, scanValue[int], "SELECT count(*) FROM subscriptions WHERE login_from = ?", reader)
	return count, err
}

// Subscriptions implements store.Subscriptions.
func (s *Store) Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error) {
	return list(ctx, s, scanValue[blog.Login],
		"SELECT login_to FROM subscriptions WHERE login_from = ? AND login_to > ? ORDER BY login_to LIMIT ?", reader, after, limit)
}

// Followers implements store.Subscriptions.
func (s *Store) Followers(ctx context.Context, author, after blog.Login, limit int) ([]blog.Login, error) {
	return list(ctx, s, scanValue[blog.Login],
		"SELECT login_from FROM subscriptions WHERE login_to = ? AND login_from > ? ORDER BY login_from LIMIT ?", author, after, limit)
}
