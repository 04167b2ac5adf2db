package blog

import "time"

// NotificationType says what someone did. The values are part of the API and the stored formats.
type NotificationType string

// The types. A reply is a comment after one of the recipient's own. A subscription, a request and an approval concern no post.
const (
	LikeNotification      NotificationType = "like"
	RepostNotification    NotificationType = "repost"
	CommentNotification   NotificationType = "comment"
	MentionNotification   NotificationType = "mention"
	ReplyNotification     NotificationType = "reply"
	SubscribeNotification NotificationType = "subscribe"
	RequestNotification   NotificationType = "request"
	ApprovalNotification  NotificationType = "approval"
	// These two tell an author that a moderator has erased a post. They are from the site.
	RemovalNotification   NotificationType = "removal"
	RejectionNotification NotificationType = "rejection"
	// PostNotification is of a new post. It is only pushed, and never stored.
	PostNotification NotificationType = "post"
)

// NotificationLifetime is how long a notification is kept.
const NotificationLifetime = 90 * 24 * time.Hour

// Notification tells To of something that From did. One cause has one notification.
type Notification struct {
	ID       PostID
	To, From Login
	Type     NotificationType
	Post     PostRef
	// Comment is set for a comment, a reply, and a mention in either.
	Comment ID
	// Dismissed ones are not shown. They are kept so that their cause is not told again.
	Dismissed bool
}

// Cause is the fields of n that say what happened.
func (n Notification) Cause() Notification {
	n.ID, n.Dismissed = PostID{}, false
	return n
}

// IsErased reports whether n only marks the place of a notification.
func (n Notification) IsErased() bool { return n.Type == "" }

// IsFromSite reports whether n has its recipient in place of a sender. It outlasts its post.
func (n Notification) IsFromSite() bool { return n.From == n.To }
