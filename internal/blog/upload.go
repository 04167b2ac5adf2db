package blog

import (
	"time"
)

// Upload is a picture that an app has sent ahead of its post. Its ID tells when.
type Upload struct {
	Login Login
	ID    ID
	Format
	Alt, BlurHash string
	// Spare marks a picture of a deleted post, kept in case the app posts it again.
	Spare bool
	// Post is set once the picture is in one, at Position. Its bytes are then gone from here.
	Post     PostID
	Position int
}

// UploadLifetime is how long an Upload waits for its post.
const UploadLifetime = 3 * time.Hour
