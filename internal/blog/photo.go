package blog

// Limits on what one post may hold.
const (
	// MaxUploadBytes has room for a phone's 200 million pixels.
	MaxUploadBytes = 100 << 20
	MaxImages      = 20
	// MaxPostBytes is the most that a post's own write carries, which keeps that inside one 16 MiB Cassandra mutation.
	MaxPostBytes = 12 << 20
)

// Photo is an upload made fit to serve.
type Photo struct {
	Full      Encoded
	Thumbnail Encoded
	BlurHash  string
	About
}

// About is what an image file says of itself.
type About struct {
	// Format has its upright size.
	Format   Format
	Animated bool
	Details  Details
	// Caption and Alt are texts that an editor has put in it.
	Caption, Alt string
}

// Encoded is an upright image file that every browser shows.
type Encoded struct {
	ContentType   string
	Width, Height int
	Data          []byte
}
