package blog

// ChangeKind says what a Change made out of date. The values travel between instances.
type ChangeKind string

// The kinds of change.
const (
	PostAdded            ChangeKind = "post-added"
	PostChanged          ChangeKind = "post-changed"
	SubscriptionsChanged ChangeKind = "subscriptions-changed"
	RelationshipsChanged ChangeKind = "relationships-changed"
	UserChanged          ChangeKind = "user-changed"
	TokenChanged         ChangeKind = "token-changed"
	// SuspensionsChanged is of the list of suspended users.
	SuspensionsChanged ChangeKind = "suspensions-changed"
	// TallyChanged is of a post or, without one, of Login's followers.
	TallyChanged ChangeKind = "tally-changed"
	// LikesChanged is of the posts that Login likes or reposts.
	LikesChanged ChangeKind = "likes-changed"
	// EveryoneChanged is of the pointers to Everyone's posts, but for those that a PostAdded tells of.
	EveryoneChanged ChangeKind = "everyone-changed"
	// UserErased means that Login has been taken off everyone's lists.
	UserErased ChangeKind = "user-erased"
	// KeysChanged is of the service keys, and AboutChanged of the site's AboutPage.
	KeysChanged  ChangeKind = "keys-changed"
	AboutChanged ChangeKind = "about-changed"
	// PushBegan means that someone has subscribed to pushes, for the first time on the site.
	PushBegan ChangeKind = "push-began"
	// Notified has the id of Login's new notification in place of a post's.
	Notified ChangeKind = "notified"
	// AnythingChanged stands in for changes that may have been missed.
	AnythingChanged ChangeKind = "anything-changed"
)

// Change tells that something of Login's was, or may have been, written.
type Change struct {
	Kind  ChangeKind `json:"kind"`
	Login Login      `json:"login,omitzero"`
	Post  PostID     `json:"post,omitzero"`
	Token TokenHash  `json:"token,omitzero"`
	// Visibility is that of a post that was added.
	Visibility Visibility `json:"visibility,omitzero"`
	// IsRepost means that what was added is one.
	IsRepost bool `json:"repost,omitzero"`
	// Bytes is how much the change may have added to Login's storage.
	Bytes int64 `json:"bytes,omitzero"`
}
