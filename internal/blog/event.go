package blog

import (
	"strings"
	"time"
)

// EventKind says what happened. The values are part of the stored formats.
type EventKind string

// The kinds, with the fields of an Event that each has besides Login.
const (
	PostCreated EventKind = "post.created"      // Post
	PostEdited  EventKind = "post.edited"       // Post, and the Tags that it had
	PostDeleted EventKind = "post.deleted"      // Post, the Tags and Images that it had, and any Notice for its author
	HoldChanged EventKind = "post.hold-changed" // Post
	// TrashExpired and FilesAbandoned are stored well ahead of their time.
	TrashExpired   EventKind = "trash.expired"   // Post
	FilesAbandoned EventKind = "files.abandoned" // Images that may never have got a post

	Liked     EventKind = "like.created"    // Post
	Reposted  EventKind = "post.reposted"   // Post
	Commented EventKind = "comment.created" // Post and ID

	Subscribed       EventKind = "subscription.created" // Other
	Requested        EventKind = "request.created"      // Other
	RequestWithdrawn EventKind = "request.withdrawn"    // Other
	RequestApproved  EventKind = "request.approved"     // Other
	BlockChanged     EventKind = "block.changed"        // Other

	// TermsChanged is also for a new account.
	TermsChanged      EventKind = "user.terms-changed"
	UserWentPrivate   EventKind = "user.went-private"
	UserWentPublic    EventKind = "user.went-public"
	SuspensionChanged EventKind = "user.suspension-changed"
	UserDeleted       EventKind = "user.deleted"
	RepairFailed      EventKind = "user.repair-failed"

	ImportPublished EventKind = "import.published" // ID and Visibility
	ImportUndone    EventKind = "import.undone"    // ID

	// WebhookDue has no Login.
	WebhookDue EventKind = "webhook.due" // News, and the Endpoint that is to hear it

	PostPushDue         EventKind = "push.post"          // Post, and the Other whom it has reached, if any
	NotificationPushDue EventKind = "push.notifications" // an ID from the start of their burst
	PushFailed          EventKind = "push.failed"        // the Endpoint that names a device, the ID of the first try, and a Post or a Notification

	ClipUploaded EventKind = "clip.uploaded" // the ID of an upload that is to be transcoded

	// The tasks of federation.
	NewsToSpread    EventKind = "federation.news"     // no Login, but News
	DeliveryDue     EventKind = "federation.delivery" // no Login, but News, its Edition or that it Withdraws that, an inbox as Endpoint, and an Other who is there
	ActivityArrived EventKind = "federation.activity" // its Body, and an ID from when it came
	AvatarChanged   EventKind = "federation.avatar"
	FollowAccepted  EventKind = "federation.accepted"     // the Other whose posts to fetch
	ListToFollow    EventKind = "federation.list"         // a Body with an address on each line
	AddressToFollow EventKind = "federation.follow"       // Other
	DomainToErase   EventKind = "federation.domain-block" // no Login, but the domain as Endpoint

	// ServerDied has no Login. What the server was writing may be half done.
	ServerDied EventKind = "server.died"
)

// IsFederation reports whether other servers wait for such a task, which no repair can then make up for.
func (k EventKind) IsFederation() bool { return strings.HasPrefix(string(k), "federation.") }

// Event is something that happened to Login, or that they did, and that other data
// must follow. It carries whatever a deletion takes away. Its JSON is part of the stored formats.
type Event struct {
	Kind       EventKind  `json:"kind"`
	Login      Login      `json:"login,omitzero"`
	Other      Login      `json:"other,omitzero"`
	Post       PostRef    `json:"post,omitzero"`
	ID         ID         `json:"id,omitzero"`
	Visibility Visibility `json:"visibility,omitzero"`
	Tags       []Tag      `json:"tags,omitzero"`
	// Images have only their Location.
	Images       []Image          `json:"images,omitzero"`
	Notice       NotificationType `json:"notice,omitzero"`
	Notification PostID           `json:"notification,omitzero"`
	News         News             `json:"news,omitzero"`
	Endpoint     string           `json:"endpoint,omitzero"`
	Edition      int64            `json:"edition,omitzero"`
	Withdraws    bool             `json:"withdraws,omitzero"`
	Body         []byte           `json:"body,omitzero"`
	// Landed means that the change is known to have been made.
	Landed bool `json:"landed,omitzero"`
}

// Task is an event whose follow-up has yet to be done. Due and ID find it.
type Task struct {
	// Due is in whole milliseconds. ID tells when the event happened.
	Due      time.Time
	ID       ID
	Event    Event
	Failures int
}

// Job is where a piece of periodic work stands.
type Job struct {
	Name string
	// Due is when it is to start, or to be taken over from an instance that has stopped.
	Due time.Time
	// Cursor is where it goes on. It is empty at the start.
	Cursor string
	// Revision is a random number that changes with every write. It is 0 for a job that is not stored.
	Revision int64
}
