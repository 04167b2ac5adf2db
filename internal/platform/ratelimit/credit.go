package ratelimit

import (
	"sync"
	"time"
)

// Someone who has over half of a large limit left is admitted creditSize more times within creditTime
// without asking Redis, which is told afterwards. So a screen of pictures costs one round trip.
const (
	creditSize = 15
	creditTime = time.Second
	largeLimit = 2000
)

// credits has what one instance may admit by itself. The zero value has none.
type credits struct {
	mu    sync.Mutex
	byKey map[string]*credit
}

type credit struct {
	granted Decision
	spent   int
	expiry  *time.Timer
}

// spend admits a request if the key has credit left. Otherwise it ends the credit, and returns how much of it is yet to be counted.
func (c *credits) spend(key string) (_ Decision, owed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.byKey[key]
	if held == nil {
		return Decision{}, 0
	}
	if held.spent == creditSize {
		held.expiry.Stop()
		delete(c.byKey, key)
		return Decision{}, held.spent
	}
	held.spent++
	return Decision{Allowed: true, Remaining: held.granted.Remaining - held.spent, Wait: held.granted.Wait}, 0
}

// grant gives a key credit, if its last decision allows. When that expires, what has been spent is passed to count.
func (c *credits) grant(key string, rule Rule, last Decision, count func(owed int)) {
	if rule.Limit < largeLimit || rule.Gap > 0 || last.Remaining <= rule.Limit/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey[key] != nil {
		return
	}
	if c.byKey == nil {
		c.byKey = map[string]*credit{}
	}
	held := &credit{granted: last}
	held.expiry = time.AfterFunc(creditTime, func() {
		if owed := c.end(key, held); owed > 0 {
			count(owed)
		}
	})
	c.byKey[key] = held
}

func (c *credits) end(key string, held *credit) (owed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey[key] != held {
		return 0
	}
	delete(c.byKey, key)
	return held.spent
}
