package blog

import "time"

// Limits on what one post may hold.
const (
	MaxUploadBytes = 40 << 20
	MaxImages      = 20
	// MaxPostBytes keeps a post, thumbnails included, inside one 16 MiB Cassandra mutation.
	MaxPostBytes = 12 << 20
)

// Photo is an upload made fit to serve.
type Photo struct {
	Full      Encoded
	Thumbnail Encoded
	BlurHash  string
	// TakenAt is when the camera took it, or zero. It is not stored.
	TakenAt time.Time
}

// Encoded is an upright image file that every browser shows.
type Encoded struct {
	ContentType   string
	Width, Height int
	Data          []byte
}
