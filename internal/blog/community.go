package blog

import (
	"crypto/sha256"
	"time"
)

// SecretHash is all that is stored of a code or a gateway's id. The zero value is none.
type SecretHash [sha256.Size]byte

// HashSecret returns the hash of a secret.
func HashSecret(secret string) SecretHash { return sha256.Sum256([]byte(secret)) }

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

// IsGood reports whether the invitation still admits someone.
func (i Invite) IsGood(now time.Time) bool { return i.Used < i.Uses && now.Before(i.ExpiresAt) }

// Report asks the admins to look at a user, or at one thing that they wrote.
type Report struct {
	ID                PostID
	Reporter, Accused Login
	// Post is the accused's post or, with Comment, the post of PostAuthor that the comment is on.
	PostAuthor    Login
	Post, Comment PostID
	Reason        string
}

// Evidence is what a report is about, as it was when it was reported.
type Evidence struct {
	// DisplayName is set for a person, whose Text is their bio and whose picture is their avatar.
	DisplayName, Text string
	// Alts has a text for each picture. Of a post's pictures, the thumbnails are kept.
	Alts []string
}

// Amount is a number of posts, and the size of their files.
type Amount struct {
	Posts int64 `json:"posts"`
	Bytes int64 `json:"bytes"`
}

// Plus returns the sum.
func (a Amount) Plus(other Amount) Amount {
	return Amount{Posts: a.Posts + other.Posts, Bytes: a.Bytes + other.Bytes}
}

// ActivityKey names a running total of posting. Each has one writer, so none needs a lock.
type ActivityKey struct {
	// Period is a UTC date, or else all time.
	Period string
	// Minute is when the total's minute starts, in Unix seconds, or 0 for all time.
	Minute        int64
	Media, Writer string
}

// Activity is one running total.
type Activity struct {
	ActivityKey
	Amount
}

// ActivityLifetime is how long the total of a minute is kept. Those of all time outlast it.
const ActivityLifetime = 90 * 24 * time.Hour
