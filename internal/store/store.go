// Package store states what a database must do. Services declare the few
// methods that they need; package storetest holds every Store to this contract.
//
// A store knows no permissions. Its failures are blog.Unavailable, after which
// a write may or may not have happened. Every write can safely be repeated.
package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Store is a whole site's data.
type Store interface {
	Users
	Tokens
	Bindings
	Edges
	Posts
	Avatars
	Reactions
	Counts
	Suspensions
	Notifications
	Tags
	Imports
	Invites
	Reports
	Activity
	Apps
	Markers
	AccountNumbers
	Uploads

	// Site identifies the data.
	Site(ctx context.Context) (blog.Site, error)
	// SetRestoredFrom records which site's backup is restored here.
	SetRestoredFrom(ctx context.Context, siteID string) error
	// SetDerived records the schema version up to which derived data has been filled in.
	SetDerived(ctx context.Context, version int) error
	// Ready fails while the store cannot serve.
	Ready(ctx context.Context) error
	// Compact erases what has been deleted and gives its space back, if the database does not by itself.
	Compact(ctx context.Context) error
	Close() error
}

// Users holds accounts.
type Users interface {
	// CreateUser reports false if the login is, or ever was, taken.
	CreateUser(ctx context.Context, user blog.User) (bool, error)
	// ReplaceUser reports false if the stored user is not at oldRevision.
	ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error)
	// User returns the zero User for a login that was never taken.
	User(ctx context.Context, login blog.Login) (blog.User, error)
	// Users pages through all users, deleted and reserved ones too, in an order of the store's own.
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	// PurgeUser runs the store's list of erasers, which remove a deleted user's
	// part in every table but this one. Posts and tokens that are written later are ignored.
	PurgeUser(ctx context.Context, login blog.Login) error
}

// Tokens holds sign-ins.
type Tokens interface {
	AddToken(ctx context.Context, token blog.Token) error
	// ExtendToken stores a new expiry, but never brings back a deleted token.
	ExtendToken(ctx context.Context, token blog.Token) error
	// Token may return an expired token.
	Token(ctx context.Context, id blog.TokenID) (token blog.Token, found bool, err error)
	DeleteToken(ctx context.Context, id blog.TokenID) error
}

// Bindings holds the logins that a gateway's ids stand for.
type Bindings interface {
	// Binding returns "" for an id that is not bound.
	Binding(ctx context.Context, id blog.SecretHash) (blog.Login, error)
	// ReplaceBinding reports false unless id was bound to old, or already is to login. Either may be "".
	ReplaceBinding(ctx context.Context, id blog.SecretHash, old, login blog.Login) (bool, error)
}

// Edges holds how users stand to one another, for reading from either end.
type Edges interface {
	AddEdge(ctx context.Context, edge blog.Edge) error
	// RemoveEdge wins over the write that added the edge, whatever the clocks say.
	RemoveEdge(ctx context.Context, edge blog.Edge) error
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	// Logins pages through a list, which is sorted by bytes.
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	CountLogins(ctx context.Context, list blog.List) (int, error)
	// Ties takes one query.
	Ties(ctx context.Context, login blog.Login) (blog.Ties, error)
}

// Posts holds posts and their bytes.
type Posts interface {
	// AddPost stores a post and its files in one atomic write. Repeating it
	// undoes neither an edit nor a deletion. A Deleted post, which must have an
	// id that is not stored, leaves only its mark.
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	// Post also finds the remains of a deleted post.
	Post(ctx context.Context, author blog.Login, id blog.PostID) (post blog.Post, found bool, err error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	// EditPost changes a stored post, unless it is deleted. Alts, if given, has one text an image.
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	// DeletePost empties and marks a stored post, and removes its files.
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	// UndoPost is DeletePost that also marks the remains as Undone.
	UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error
	File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) (data []byte, found bool, err error)
}

// Invites holds invitations.
type Invites interface {
	// AddInvite reports false if there is one of that id.
	AddInvite(ctx context.Context, invite blog.Invite) (bool, error)
	// ReplaceInvite stores the uses spent. It reports false if the stored invitation is not at oldRevision.
	ReplaceInvite(ctx context.Context, invite blog.Invite, oldRevision int64) (bool, error)
	Invite(ctx context.Context, id string) (invite blog.Invite, found bool, err error)
	// Invites returns them all, in no stated order.
	Invites(ctx context.Context) ([]blog.Invite, error)
	DeleteInvite(ctx context.Context, id string) error
}

// Reports holds the reports that are not yet settled.
type Reports interface {
	AddReport(ctx context.Context, report blog.Report) error
	// AddEvidence takes a picture for each of the Alts. It does nothing if the report has been deleted.
	AddEvidence(ctx context.Context, report blog.PostID, evidence blog.Evidence, pictures [][]byte) error
	Evidence(ctx context.Context, report blog.PostID) (evidence blog.Evidence, found bool, err error)
	// EvidencePicture returns no data if there is none.
	EvidencePicture(ctx context.Context, report blog.PostID, position int) ([]byte, error)
	// Reports pages through them, oldest first.
	Reports(ctx context.Context, after blog.PostID, limit int) ([]blog.Report, error)
	// DeleteReport deletes its evidence too.
	DeleteReport(ctx context.Context, id blog.PostID) error
}

// Activity holds running totals of posting.
type Activity interface {
	PutActivity(ctx context.Context, total blog.Activity) error
	// ActivityAt returns zero for a total that is not stored.
	ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error)
	ActivityIn(ctx context.Context, period string) ([]blog.Activity, error)
	DeleteActivity(ctx context.Context, period string) error
}
