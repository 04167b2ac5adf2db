package cache

import (
	"hash/maphash"
	"math"

	"github.com/maypok86/otter/v2"
)

// entryOverhead is the memory that an entry takes apart from its value.
const entryOverhead = 224

// table holds the entries of a Cache, and evicts to stay within its bytes.
//
// Go compiles all of otter again for each pair of types that it is used with, which adds
// seconds to a build and 400 KB to the binary. So every table uses the same pair: the
// hash of a key, and a slot. Keys with one hash only evict each other.
type table[K comparable, V any] struct {
	slots
	seed    maphash.Seed
	bytesOf func(V) int
}

// slots is an otter.Cache. Every package that could reach that type through a field would compile it too.
type slots interface {
	GetIfPresent(hash uint64) (slot, bool)
	Set(hash uint64, s slot) (slot, bool)
	Invalidate(hash uint64) (slot, bool)
	InvalidateAll()
	WeightedSize() uint64
}

type slot struct {
	// held is a *keyed.
	held  any
	bytes uint32
}

type keyed[K comparable, V any] struct {
	key K
	entry[V]
}

func newTable[K comparable, V any](maxBytes int64, bytesOf func(V) int) table[K, V] {
	return table[K, V]{slots: newSlots(maxBytes), seed: maphash.MakeSeed(), bytesOf: bytesOf}
}

//go:noinline
func newSlots(maxBytes int64) slots {
	return otter.Must(&otter.Options[uint64, slot]{
		MaximumWeight: uint64(maxBytes),
		Weigher:       func(_ uint64, s slot) uint32 { return s.bytes },
	})
}

func (t *table[K, V]) get(key K) (entry[V], bool) {
	s, _ := t.GetIfPresent(maphash.Comparable(t.seed, key))
	if held, found := s.held.(*keyed[K, V]); found && held.key == key {
		return held.entry, true
	}
	return entry[V]{}, false
}

func (t *table[K, V]) set(key K, e entry[V]) {
	bytes := uint32(min(entryOverhead+t.bytesOf(e.value), math.MaxInt32))
	t.Set(maphash.Comparable(t.seed, key), slot{held: &keyed[K, V]{key, e}, bytes: bytes})
}

func (t *table[K, V]) drop(key K) { t.Invalidate(maphash.Comparable(t.seed, key)) }
