package redisconn

import "time"

// SetRefusalPause saves a test the wait.
func (c *Conn) SetRefusalPause(pause time.Duration) {
	c.health.mu.Lock()
	defer c.health.mu.Unlock()
	c.health.pause = pause
}
