package blog

import (
	"time"
)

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
