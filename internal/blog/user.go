package blog

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"time"
)

// Standing is whether an account is in use. The values are part of the stored formats.
type Standing string

// A deleted account keeps its row, so that its login is never given out again.
const (
	Active       Standing = "active"
	OnSuspension Standing = "suspended"
	// Deleting is deleted to everyone else, but may still hold data.
	Deleting Standing = "deleting"
	Deleted  Standing = "deleted"
	// Reserved is no account. It holds the shape of another login, so that no lookalike can be made.
	Reserved Standing = "reserved"
)

// User is an account. The zero value is nobody.
type User struct {
	Login       Login
	DisplayName string
	Bio         string
	// Avatar is the AvatarVersion of the user's avatar, or empty.
	Avatar string
	Role   Role
	// JoinedAt is in whole seconds and UTC. It is zero for an account from before that was recorded.
	JoinedAt time.Time
	// Trusted means that a moderator has released one of the user's posts.
	Trusted bool
	// Private shows the user's posts only to the followers whom they have approved.
	Private bool
	// PhotoDetails shows others the Details of the user's photos. It is nil until the user has chosen.
	PhotoDetails *bool
	// Language is that of the user's pages and pushes, or empty for their browser's.
	Language string
	// OnlyChosen keeps a members-only site from pushing everyone's posts to the user.
	OnlyChosen bool
	Standing   Standing
	// ReservedFor is the login that a Reserved row stands for.
	ReservedFor Login
	// PasswordHash is empty for an account that a gateway vouches for.
	PasswordHash string
	// Only tokens of this TokenGeneration are valid, and SparedToken. One
	// write to the user thus ends all tokens, even those still being issued.
	TokenGeneration int64
	SparedToken     TokenHash
	// ResetCode sets a new password, once and before ResetExpiresAt.
	ResetCode      SecretHash
	ResetExpiresAt time.Time
	// GatewayID is the id by which a gateway names the user, if it has ids of its own.
	GatewayID SecretHash
	// Revision is a random number that changes with every write.
	Revision int64
	// Key is never stored. It names the service key by which a request acts, as this user or, without a Login, as an admin.
	Key string
}

// Exists reports whether u is an account that has not been deleted.
func (u User) Exists() bool { return u.Standing == Active || u.Standing == OnSuspension }

// IsActive reports whether u may act and u's posts may be shown.
func (u User) IsActive() bool { return u.Standing == Active }

// AvatarVersion names an avatar's file by its content, so that a new one has a new address. No file has no version.
func AvatarVersion(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:8])
}

// AvatarPath is the root-relative URL at which u's avatar is served, or empty.
func (u User) AvatarPath() string {
	if u.Avatar == "" {
		return ""
	}
	return "/users/" + url.PathEscape(string(u.Login)) + "/avatar/" + u.Avatar
}

// NoSuchUser is the error for a login that does not exist: NotFound if it came
// in a path, UnknownLogin if in a parameter.
func NoSuchUser(code Code, login string) error {
	return Errorf(code, "there is no user %.80q", login)
}

// ErrSuspended refuses whatever a suspended user tries.
var ErrSuspended = Errorf(Suspended, "this account is suspended; ask the site's admin")

// WithoutSecrets returns what a profile may hold.
func (u User) WithoutSecrets() User {
	return User{
		Login: u.Login, DisplayName: u.DisplayName, Bio: u.Bio, Avatar: u.Avatar, Role: u.Role, JoinedAt: u.JoinedAt,
		Private: u.Private, PhotoDetails: u.PhotoDetails, Language: u.Language, OnlyChosen: u.OnlyChosen, Standing: u.Standing,
	}
}
