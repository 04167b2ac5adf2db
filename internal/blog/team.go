package blog

import "time"

// Application is someone's request for an account, which a moderator has yet to answer.
type Application struct {
	// ID tells when it was made.
	ID     ID
	Login  Login
	Reason string
	// DisplayName, PasswordHash and GatewayID become the account's.
	DisplayName  string
	PasswordHash string
	GatewayID    SecretHash
}

// ServiceKey lets an app's backend act as any user, or as an admin.
type ServiceKey struct {
	Name string
	Hash SecretHash
	// CreatedAt is in whole seconds and UTC.
	CreatedAt time.Time
}

// Act is something that was done with a moderator's or an admin's powers.
type Act struct {
	// ID tells when it was done.
	ID ID
	// By is an Actor.
	By     string
	Action Action
	// Subject is the user whom it concerns, if any.
	Subject Login
	// Detail is the id of what it concerns, the role that was given, or a domain.
	Detail string
}

// Action is a kind of Act. The values are part of the API and the stored formats.
type Action string

// The actions.
const (
	UserAdded         Action = "user.add"
	UserRemoved       Action = "user.delete"
	UserSuspended     Action = "user.suspend"
	UserReinstated    Action = "user.reinstate"
	ResetOffered      Action = "user.reset"
	RoleGiven         Action = "user.role"
	AvatarRemoved     Action = "avatar.remove"
	ApplicantAdmitted Action = "applicant.admit"
	ApplicantDeclined Action = "applicant.decline"
	PostReleased      Action = "post.release"
	PostRejected      Action = "post.reject"
	PostRemoved       Action = "post.remove"
	CommentRemoved    Action = "comment.remove"
	AlbumRemoved      Action = "album.remove"
	ReportSettled     Action = "report.settle"
	InviteMade        Action = "invite.create"
	InviteRevoked     Action = "invite.revoke"
	AboutEdited       Action = "about.edit"
	DomainBlocked     Action = "domain.block"
	DomainAllowed     Action = "domain.allow"
	DomainCleared     Action = "domain.clear"
	StatsReset        Action = "stats.reset"
)
