package blog

import (
	"slices"
	"strings"
)

// Role is what a user may do for the site. Each includes the one before.
type Role uint8

// The roles.
const (
	Member Role = iota
	// A Moderator handles reports, applicants and held posts, removes posts and suspends members.
	Moderator
	Admin
)

// roleNames are part of the API.
var roleNames = []string{"member", "moderator", "admin"}

// ParseRole reads one as someone typed it.
func ParseRole(typed string) (Role, error) {
	if i := slices.Index(roleNames, strings.ToLower(strings.TrimSpace(typed))); i >= 0 {
		return Role(i), nil
	}
	return Member, Errorf(InvalidParameter, "role must be member, moderator or admin, not %.20q", typed)
}

// RoleOf reads the two flags that the stored formats have for a role.
func RoleOf(isAdmin, isModerator bool) Role {
	switch {
	case isAdmin:
		return Admin
	case isModerator:
		return Moderator
	}
	return Member
}

func (r Role) String() string { return roleNames[r] }

// Operator acts for whoever runs a command on the server.
var Operator = User{Role: Admin, Standing: Active}

// IsOperator reports whether u is the Operator.
func (u User) IsOperator() bool { return u.IsAdmin() && u.Actor() == "" }

// KeyActorPrefix starts the Actor of a service key. No login holds a colon.
const KeyActorPrefix = "key:"

// Actor names whoever answers for what u does: the service key, if there is one, or else the login.
func (u User) Actor() string {
	if u.Key != "" {
		return KeyActorPrefix + u.Key
	}
	return string(u.Login)
}

// IsAdmin reports whether u is an admin.
func (u User) IsAdmin() bool { return u.Role == Admin }

// Moderates reports whether u is a moderator or an admin.
func (u User) Moderates() bool { return u.Role >= Moderator }

// CheckAdmin refuses anyone but an admin.
func (u User) CheckAdmin() error {
	if !u.IsAdmin() {
		return Errorf(Forbidden, "only an admin can do this; see img2web user admin")
	}
	return nil
}

// CheckModerator refuses anyone but a moderator or an admin.
func (u User) CheckModerator() error {
	if !u.Moderates() {
		return Errorf(Forbidden, "only a moderator or an admin can do this")
	}
	return nil
}

// Outranks reports whether u may suspend, reset, delete or demote another, as far as their roles go.
func (u User) Outranks(other User) bool { return u.IsOperator() || u.Role > other.Role }
