package blog

import "time"

// SettlingTime is how long a post is given to be stored, from the time in its id.
const SettlingTime = 10 * time.Second

// Limits on paging.
const (
	DefaultPageLimit = 10
	MaxPageLimit     = 100
	// MaxSkip bounds page_number × limit, since a skipped post is still read.
	MaxSkip = 100_000
)

// PageQuery asks for up to Limit posts. At most one of Skip, Before and After is set.
type PageQuery struct {
	Limit int
	// Skip passes over the newest posts.
	Skip int
	// Before asks for the newest posts that are older than it.
	Before PostID
	// After asks for the oldest posts that are newer than it.
	After PostID
	// Settled leaves out the posts of the last SettlingTime, among which others may yet land.
	Settled bool
}

// Page is posts, newest first.
type Page struct {
	Posts []*Post
	// HasOlder is false at the end. A page read by After cannot tell, and says true.
	HasOlder bool
}

// Size is about how much memory the page's posts take.
func (p Page) Size() (total int) {
	for _, post := range p.Posts {
		total += post.Size()
	}
	return total
}
