package blog

import (
	"sync/atomic"
	"time"
)

// IDs makes ids that rise, even on a coarse clock. The zero value is ready to use.
type IDs struct {
	last atomic.Int64 // in Unix nanoseconds
}

// Next returns a new id for something made now.
func (ids *IDs) Next(now time.Time) PostID {
	for {
		last := ids.last.Load()
		next := max(now.UnixNano(), last+int64(time.Microsecond))
		if ids.last.CompareAndSwap(last, next) {
			return NewPostID(time.Unix(0, next))
		}
	}
}
