package media

import (
	"context"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// partitionBytes is about the most that an author's files take in the partition of their posts.
	partitionBytes = 100_000_000
	// recountBytes is how much an instance adds to a partition before it counts what others have added.
	recountBytes = 8_000_000
	// A count is forgotten after countLifetime, which bounds the memory and finds the room that deletions have made.
	countLifetime = time.Hour
)

// partitions says whether a post's write may carry its files. It needs no word from other
// instances: each can overshoot by recountBytes and the posts that it is writing.
type partitions struct {
	database Database

	mu      sync.Mutex
	authors map[blog.Login]*partition
	since   time.Time
}

// partition is in bytes. What is being written is in added too.
type partition struct {
	mu                      sync.Mutex
	isCounted               bool
	counted, added, writing int64
}

func newPartitions(database Database) *partitions { return &partitions{database: database} }

func (p *partitions) of(author blog.Login) *partition {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.since) > countLifetime {
		p.authors, p.since = map[blog.Login]*partition{}, time.Now()
	}
	if p.authors[author] == nil {
		p.authors[author] = &partition{}
	}
	return p.authors[author]
}

// reserve returns nil if there is no room. Otherwise release is to be called once the write has ended.
func (p *partitions) reserve(ctx context.Context, author blog.Login, bytes int64) (release func(), _ error) {
	use := p.of(author)
	use.mu.Lock()
	defer use.mu.Unlock()
	if !use.isCounted || use.added-use.writing > recountBytes {
		inventory, err := p.database.Inventory(ctx, author)
		if err != nil {
			return nil, err
		}
		use.isCounted, use.counted, use.added = true, inventory.Carried, use.writing
	}
	if use.counted+use.added+bytes > partitionBytes {
		return nil, nil
	}
	use.added, use.writing = use.added+bytes, use.writing+bytes
	return func() {
		use.mu.Lock()
		defer use.mu.Unlock()
		use.writing -= bytes
	}, nil
}
