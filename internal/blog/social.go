package blog

import "time"

// PostRef names a post.
type PostRef struct {
	Author Login
	ID     PostID
}

// Ref names the post.
func (p *Post) Ref() PostRef { return PostRef{Author: p.Author, ID: p.ID} }

// Like says that Login likes a post.
type Like struct {
	Post  PostRef
	Login Login
	At    time.Time
}

// Comment is what Login wrote under a post.
type Comment struct {
	Post  PostRef
	ID    PostID
	Login Login
	Text  string
}

// IsDeleted reports whether c is the mark of a deleted comment, which has no writer and no text.
func (c Comment) IsDeleted() bool { return c.Login == "" }

// Reaction points to one of a user's comments or, without Comment, to a post that they like.
type Reaction struct {
	Post    PostRef
	Comment PostID
}

// Tally is how many likes and comments a post has.
type Tally struct{ Likes, Comments int }

// Counted is what a stored number counts. The values are part of the stored formats.
type Counted string

// The things that are counted.
const (
	Likes     Counted = "likes"
	Comments  Counted = "comments"
	Followers Counted = "followers"
)

// CountKey names a stored number. For Followers, Subject has an Author and no ID.
type CountKey struct {
	Subject PostRef
	Of      Counted
}

// FollowersOf names the number of a user's followers.
func FollowersOf(login Login) CountKey {
	return CountKey{Subject: PostRef{Author: login}, Of: Followers}
}

// NotificationType says what someone did. The values are part of the API and the stored formats.
type NotificationType string

// The types. A reply is a comment after one of the recipient's own. The last three concern no post.
const (
	LikeNotification      NotificationType = "like"
	CommentNotification   NotificationType = "comment"
	MentionNotification   NotificationType = "mention"
	ReplyNotification     NotificationType = "reply"
	SubscribeNotification NotificationType = "subscribe"
	RequestNotification   NotificationType = "request"
	ApprovalNotification  NotificationType = "approval"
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
	Comment PostID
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
