package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// oldestKept is the key at which notifications have expired.
func oldestKept() []byte {
	return blog.PostIDAt(time.Now().Add(-blog.NotificationLifetime), [8]byte{}).SortKey()
}

// hasCause is a condition on the values of causeOf.
const hasCause = "(recipient, sender, type, author, ts, comment) = (?, ?, ?, ?, ?, ?)"

func causeOf(n blog.Notification) []any {
	return []any{n.To, n.From, n.Type, n.Post.Author, n.Post.ID.SortKey(), n.Comment.SortKey()}
}

// AddNotification implements store.Notifications.
func (s *Store) AddNotification(ctx context.Context, n blog.Notification) (first blog.PostID, err error) {
	cause := causeOf(n)
	first = n.ID
	err = s.transact(ctx, essential, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM notifications WHERE id <= ?", oldestKept()); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, "SELECT id FROM notifications WHERE "+hasCause, cause...).Scan((*idColumn)(&first))
		if errors.Is(err, sql.ErrNoRows) {
			_, err = tx.ExecContext(ctx, "INSERT INTO notifications SELECT ?1, ?7, ?2, ?3, ?4, ?5, ?6, FALSE WHERE "+notDeleted+" ON CONFLICT DO NOTHING", append(cause, n.ID.SortKey())...)
		}
		return err
	})
	return first, outage(err)
}

const selectNotifications = "SELECT recipient, id, sender, type, author, ts, comment, dismissed FROM notifications WHERE recipient = ? AND id > ?"

func scanNotification(rows *sql.Rows) (n blog.Notification, err error) {
	err = rows.Scan(&n.To, (*idColumn)(&n.ID), &n.From, &n.Type, &n.Post.Author, (*idColumn)(&n.Post.ID), (*idColumn)(&n.Comment), &n.Dismissed)
	return n, err
}

// Notifications implements store.Notifications.
func (s *Store) Notifications(ctx context.Context, to blog.Login, span blog.Span) ([]blog.Notification, error) {
	end, values := within("id", span, to, oldestKept())
	return list(ctx, s, scanNotification, selectNotifications+end, values...)
}

// Notification implements store.Notifications.
func (s *Store) Notification(ctx context.Context, to blog.Login, id blog.PostID) (blog.Notification, bool, error) {
	return get(ctx, s, scanNotification, selectNotifications+" AND id = ?", to, oldestKept(), id.SortKey())
}

// DismissNotification implements store.Notifications.
func (s *Store) DismissNotification(ctx context.Context, n blog.Notification) error {
	return s.exec(ctx, "UPDATE notifications SET dismissed = TRUE WHERE recipient = ? AND id = ?", n.To, n.ID.SortKey())
}

// WithdrawNotification implements store.Notifications.
func (s *Store) WithdrawNotification(ctx context.Context, cause blog.Notification) error {
	return s.exec(ctx, "DELETE FROM notifications WHERE "+hasCause, causeOf(cause)...)
}

// EraseNotification implements store.Notifications.
func (s *Store) EraseNotification(ctx context.Context, n blog.Notification) error {
	return s.exec(ctx, "DELETE FROM notifications WHERE recipient = ? AND id = ?", n.To, n.ID.SortKey())
}

// ReadThrough implements store.Notifications.
func (s *Store) ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error) {
	through, _, err := get(ctx, s, scanValue[idColumn], "SELECT through FROM read_marks WHERE login = ?", login)
	return blog.PostID(through), err
}

// SetReadThrough implements store.Notifications.
func (s *Store) SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error {
	return s.exec(ctx, "INSERT INTO read_marks SELECT ?1, ?2 WHERE "+notDeleted+" ON CONFLICT DO UPDATE SET through = ?2 WHERE through < ?2", login, id.SortKey())
}
