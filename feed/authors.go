package feed

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// authorList is the authors of one feed, in the order of their logins.
type authorList struct {
	authorIndex *authorIndex
	numbers     []uint32
	// hasReader means that the reader subscribes to themselves. They are not among the others, as they see more of their own posts.
	hasReader bool
}

// plainAuthorList is for a list that is not kept.
func plainAuthorList(authors []blog.Login) authorList {
	c := authorList{authorIndex: &authorIndex{logins: authors}, numbers: make([]uint32, len(authors))}
	for i := range c.numbers {
		c.numbers[i] = uint32(i)
	}
	return c
}

// indexed numbers authors, who must fit in an empty index.
func (s *Service) indexed(authors blog.Logins) authorList {
	for {
		current := s.authorIndex.Load()
		if current == nil {
			s.authorIndex.CompareAndSwap(nil, newAuthorIndex(s.indexSize()))
		} else if numbered, ok := current.enter(authors); ok {
			return numbered
		} else if s.authorIndex.CompareAndSwap(current, nil) {
			s.followees.Clear()
		}
	}
}

func (c authorList) has(author blog.Login) bool {
	_, found := slices.BinarySearchFunc(c.numbers, author, func(n uint32, l blog.Login) int { return cmp.Compare(c.authorIndex.logins[n], l) })
	return found
}

func (c authorList) bytes() int {
	if c.authorIndex.hints == nil {
		return 4*cap(c.numbers) + blog.Logins(c.authorIndex.logins).Bytes()
	}
	return 4 * cap(c.numbers)
}

// indexEntryBytes is about what one author takes in an authorIndex.
const indexEntryBytes = 80

// authorIndex numbers the authors whom cached followees name, and keeps a hint for each. A
// page thus passes over an author who has nothing new by reading one word, and not their
// posts. An authorIndex only grows: when it is full, it is dropped with all its followees.
type authorIndex struct {
	// logins and hints are indexed by number, and never move.
	logins []blog.Login
	hints  []atomic.Uint64

	mu      sync.Mutex
	numbers map[blog.Login]uint32
	changes uint32
}

func newAuthorIndex(size int) *authorIndex {
	return &authorIndex{logins: make([]blog.Login, size), hints: make([]atomic.Uint64, size), numbers: map[blog.Login]uint32{}}
}

// enter reports false if the authors do not fit.
func (d *authorIndex) enter(authors []blog.Login) (authorList, bool) {
	c := authorList{authorIndex: d, numbers: make([]uint32, len(authors))}
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, author := range authors {
		number, known := d.numbers[author]
		if !known {
			if number = uint32(len(d.numbers)); int(number) == len(d.logins) {
				return authorList{}, false
			}
			d.numbers[author], d.logins[number] = number, author
		}
		c.numbers[i] = number
	}
	return c, true
}

// forget voids an author's hint, which must come after dropping their cached posts. The
// void hint is unlike any before it, so one that was worked out meanwhile cannot replace it.
func (d *authorIndex) forget(author blog.Login) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if number, known := d.numbers[author]; known {
		d.changes++
		d.hints[number].Store(uint64(newHint(second(d.changes), 0)))
	}
}

// second is a coarse time, which keeps the order of finer ones but for ties. Zero is before all.
type second uint32

func secondOf(t time.Time) second { return second(min(max(t.Unix(), 1), math.MaxUint32)) }

// hint says that an author has no post later than one second, and holds until another.
type hint uint64

func newHint(newest, expires second) hint { return hint(newest)<<32 | hint(expires) }

func (h hint) newest() second  { return second(h >> 32) }
func (h hint) expires() second { return second(h & math.MaxUint32) }

// newest is the time of a cached run's first post or repost, or one that is no earlier.
func (r *run) newest() second {
	switch {
	case len(r.rows()) > 0:
		return secondOf(r.rows()[0].ID.Time())
	case r.complete:
		return 0
	}
	return secondOf(r.edge.Time())
}
