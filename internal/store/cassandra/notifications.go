package cassandra

import (
	"context"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	notificationColumns = []string{"recipient", "id", "sender", "type", "author", "post", "comment"}
	shownColumns        = append([]string{"dismissed"}, notificationColumns...)
	notificationsTable  = table.New(table.Metadata{
		Name:    "notifications",
		Columns: notificationColumns,
		PartKey: []string{"recipient"},
		SortKey: []string{"id"},
	})
	causesTable = table.New(table.Metadata{
		Name:    "notification_causes",
		Columns: notificationColumns,
		PartKey: []string{"sender"},
		SortKey: []string{"author", "post", "comment", "type", "recipient"},
	})

	insertNotification  = cql(notificationsTable.InsertBuilder().TimestampNamed("at").TTLNamed("ttl").ToCql())
	dismissNotification = cql(notificationsTable.UpdateBuilder("dismissed").TimestampNamed("at").TTLNamed("ttl").ToCql())
	selectNotification  = cql(notificationsTable.Get(shownColumns...))
	// A read stops short of the expired rows, which are tombstones.
	selectOlderNotifications = cql(notificationsTable.SelectBuilder(shownColumns...).Where(qb.Lt("id"), qb.GtNamed("id", "oldest")).LimitNamed("limit").ToCql())
	selectNewerNotifications = cql(notificationsTable.SelectBuilder(shownColumns...).Where(qb.Gt("id")).OrderBy("id", qb.ASC).LimitNamed("limit").ToCql())
	selectReadThrough        = cql(qb.Select(notificationsTable.Name()).Distinct("read_through").Where(qb.Eq("recipient")).ToCql())
	updateReadThrough        = cql(qb.Update(notificationsTable.Name()).TimestampNamed("at").Set("read_through").Where(qb.Eq("recipient")).ToCql())

	insertCause    = cql(causesTable.InsertBuilder().Unique().TTLNamed("ttl").ToCql())
	selectCause    = cql(causesTable.Get("id"))
	withdrawCause  = cql(causesTable.DeleteBuilder().If(qb.Eq("id")).ToCql())
	deleteCause    = cql(causesTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectCausesIn = cql(causesTable.SelectBuilder(notificationColumns...).Where(qb.Eq("author"), qb.Eq("post"), qb.Eq("comment")).ToCql())
	selectCauses   = cql(
		"SELECT recipient, id, sender, type, author, post, comment FROM notification_causes WHERE sender = ? AND (author, post, comment, type, recipient) > (?, ?, ?, ?, ?) LIMIT ?",
		[]string{"sender", "author", "post", "comment", "type", "recipient", "limit"})
)

// notificationRow is a row of either table.
type notificationRow struct {
	Recipient     blog.Login
	ID            gocql.UUID
	Sender        blog.Login
	Type          blog.NotificationType
	Author        blog.Login
	Post, Comment string
	Dismissed     bool
}

func rowOfNotification(n blog.Notification) notificationRow {
	return notificationRow{
		Recipient: n.To, ID: timeUUID(n.ID), Sender: n.From, Type: n.Type,
		Author: n.Post.Author, Post: store.IDText(n.Post.ID), Comment: store.IDText(n.Comment),
	}
}

func (r notificationRow) notification() blog.Notification {
	return blog.Notification{
		ID: blog.PostIDFromUUID(r.ID), To: r.Recipient, From: r.Sender, Type: r.Type,
		Post: blog.PostRef{Author: r.Author, ID: store.PostID(r.Post)}, Comment: store.ID(r.Comment), Dismissed: r.Dismissed,
	}
}

// secondsLeft is a notification's TTL. Zero would be for ever.
func secondsLeft(id blog.PostID) int {
	return max(1, int(time.Until(id.Time().Add(blog.NotificationLifetime)).Seconds()))
}

// AddNotification implements store.Notifications. A repeat writes the first one again, in case it never landed.
func (s *Store) AddNotification(ctx context.Context, n blog.Notification) (blog.PostID, error) {
	earlier, err := s.transact(ctx, insertCause.withRow(rowOfNotification(n), qb.M{"ttl": secondsLeft(n.ID)}))
	if err != nil {
		return n.ID, err
	}
	if first, found := earlier["id"].(gocql.UUID); found {
		n.ID = blog.PostIDFromUUID(first)
	}
	return n.ID, s.write(ctx, insertNotification.withRow(rowOfNotification(n), qb.M{"at": n.ID.Time().UnixMicro(), "ttl": secondsLeft(n.ID)}))
}

// Notifications implements store.Notifications.
func (s *Store) Notifications(ctx context.Context, to blog.Login, span blog.Span) ([]blog.Notification, error) {
	oldest := blog.PostIDAt(time.Now().Add(-blog.NotificationLifetime), [8]byte{})
	page, from := spanStatements{older: selectOlderNotifications, newer: selectNewerNotifications}.of(span)
	if from.Compare(oldest) < 0 {
		from = oldest
	}
	values := qb.M{"recipient": to, "id": timeUUID(from), "oldest": timeUUID(oldest), "limit": span.Limit}
	return listAs(ctx, s, page.with(values), notificationRow.notification)
}

// Notification implements store.Notifications.
func (s *Store) Notification(ctx context.Context, to blog.Login, id blog.PostID) (blog.Notification, bool, error) {
	row, found, err := get[notificationRow](ctx, s, selectNotification.with(qb.M{"recipient": to, "id": timeUUID(id)}))
	return row.notification(), found && row.Type != "", err
}

// DismissNotification implements store.Notifications.
func (s *Store) DismissNotification(ctx context.Context, n blog.Notification) error {
	row := notificationRow{Recipient: n.To, ID: timeUUID(n.ID), Dismissed: true}
	return s.write(ctx, dismissNotification.withRow(row, qb.M{"at": n.ID.Time().UnixMicro(), "ttl": secondsLeft(n.ID)}))
}

// WithdrawNotification implements store.Notifications. The cause is deleted by a
// transaction, so that the next one that adds it comes later whatever the clocks say.
func (s *Store) WithdrawNotification(ctx context.Context, n blog.Notification) error {
	id, found, err := get[gocql.UUID](ctx, s, selectCause.withRow(rowOfNotification(n), nil))
	if !found {
		return err
	}
	n.ID = blog.PostIDFromUUID(id)
	if err := s.emptyNotification(ctx, n); err != nil {
		return err
	}
	_, err = s.transact(ctx, withdrawCause.withRow(rowOfNotification(n), nil))
	return err
}

// EraseNotification implements store.Notifications.
func (s *Store) EraseNotification(ctx context.Context, n blog.Notification) error {
	if err := s.emptyNotification(ctx, n); err != nil {
		return err
	}
	return s.write(ctx, deleteCause.withRow(rowOfNotification(n), forGood))
}

// emptyNotification leaves the row to expire, since the tombstones of a much-liked post would make its author's notifications unreadable.
func (s *Store) emptyNotification(ctx context.Context, n blog.Notification) error {
	empty := notificationRow{Recipient: n.To, ID: timeUUID(n.ID)}
	return s.write(ctx, insertNotification.withRow(empty, qb.M{"at": deletedForGood, "ttl": secondsLeft(n.ID)}))
}

// ReadThrough implements store.Notifications.
func (s *Store) ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error) {
	through, _, err := get[string](ctx, s, selectReadThrough.with(qb.M{"recipient": login}))
	return store.PostID(through), err
}

// SetReadThrough implements store.Notifications. The write time is the id's, so the newest wins.
func (s *Store) SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error {
	return s.write(ctx, updateReadThrough.with(qb.M{"recipient": login, "read_through": id.String(), "at": id.Time().UnixMicro()}))
}

// eraseCausedBy erases the notifications that a user caused by one comment or, without one, by a like or a caption.
func (s *Store) eraseCausedBy(ctx context.Context, sender blog.Login, post blog.PostRef, comment blog.ID) error {
	cause := rowOfNotification(blog.Notification{From: sender, Post: post, Comment: comment})
	caused, err := listAs(ctx, s, selectCausesIn.withRow(cause, nil), notificationRow.notification)
	if err != nil {
		return err
	}
	for _, n := range slices.DeleteFunc(caused, blog.Notification.IsFromSite) {
		if err := s.EraseNotification(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// eraseNotifications removes the far row of each notification from or to a user.
func (s *Store) eraseNotifications(ctx context.Context, login blog.Login) error {
	sent := walkRows(notificationRow{Sender: login}, blog.PageSize, func(after notificationRow, limit int) ([]notificationRow, error) {
		return list[notificationRow](ctx, s, selectCauses.withRow(after, qb.M{"limit": limit}))
	})
	if err := eraseEach(ctx, sent, func(ctx context.Context, row notificationRow) error {
		return s.EraseNotification(ctx, row.notification())
	}); err != nil {
		return err
	}
	return eraseEach(ctx, blog.WalkNotifications(ctx, login, s.Notifications), func(ctx context.Context, n blog.Notification) error {
		if n.IsErased() {
			return nil
		}
		return s.write(ctx, deleteCause.withRow(rowOfNotification(n), forGood))
	})
}
