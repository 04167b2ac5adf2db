package gate

import "sync"

// Locks has a mutex for each key, which takes memory only while it is in use. The zero value is ready to use.
type Locks[K comparable] struct {
	mu   sync.Mutex
	used map[K]*lock
}

type lock struct {
	sync.Mutex
	users int
}

// Lock waits for key's mutex.
func (l *Locks[K]) Lock(key K) (unlock func()) {
	l.mu.Lock()
	if l.used == nil {
		l.used = map[K]*lock{}
	}
	held := l.used[key]
	if held == nil {
		held = &lock{}
		l.used[key] = held
	}
	held.users++
	l.mu.Unlock()

	held.Lock()
	return func() {
		held.Unlock()
		l.mu.Lock()
		defer l.mu.Unlock()
		if held.users--; held.users == 0 {
			delete(l.used, key)
		}
	}
}
