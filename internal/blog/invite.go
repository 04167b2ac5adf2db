package blog

import (
	"time"
)

// Invite lets people sign up to a site that is closed.
type Invite struct {
	// ID is the start of Hash, and is no secret.
	ID         string
	Hash       SecretHash
	Uses, Used int
	ExpiresAt  time.Time
	// Revision is a random number that changes with every write.
	Revision int64
}

// SetupInvite is the id of the invitation that makes a site's first admin. It is neither listed nor backed up.
const SetupInvite = "setup"

// IsGood reports whether the invitation still admits someone.
func (i Invite) IsGood(now time.Time) bool { return i.Used < i.Uses && now.Before(i.ExpiresAt) }
