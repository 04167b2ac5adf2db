package store

import (
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Seconds is how a store keeps a time that may be absent: as seconds since 1970, or 0.
func Seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// Time is the reverse of Seconds.
func Time(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// IDText is how a store keeps an id that may be absent: as text, which may be empty.
func IDText(id interface {
	IsZero() bool
	String() string
}) string {
	if id.IsZero() {
		return ""
	}
	return id.String()
}

// ID is the reverse of IDText.
func ID(text string) blog.ID {
	id, _ := blog.ParseID(text) // What is no id gives the zero one.
	return id
}

// PostID is ID for a post.
func PostID(text string) blog.PostID { return blog.PostID(ID(text)) }
