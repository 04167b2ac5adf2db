package blog

import (
	"time"
)

// Marker is how far a user's apps have read a timeline.
type Marker struct {
	Login    Login
	Timeline string
	// LastRead is an id as the app sent it.
	LastRead  string
	Version   int64
	UpdatedAt time.Time
}
