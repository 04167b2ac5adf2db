package gate

import "sync"

// Share bounds how many turns one user holds at once, so that none can fill a Gate.
type Share[K comparable] struct {
	limit int

	mu   sync.Mutex
	held map[K]int
}

// NewShare returns a Share of limit turns for each key.
func NewShare[K comparable](limit int) *Share[K] { return &Share[K]{limit: limit, held: map[K]int{}} }

// TryEnter takes one of key's turns, if it has one left.
func (s *Share[K]) TryEnter(key K) (leave func(), entered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held[key] >= s.limit {
		return nil, false
	}
	s.held[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.held[key]--; s.held[key] == 0 {
			delete(s.held, key)
		}
	}, true
}
