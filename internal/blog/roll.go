package blog

// RollEntry is what a process that writes or caches tells the others about
// itself. The entries of one site make up its roll.
type RollEntry struct {
	// Process is random, and new at each start.
	Process string
	// Beat rises with each write of the entry.
	Beat int64
	// Bus names where all the process's changes are announced. If they reach no
	// other process, it is Process.
	Bus string
	// Connected means that the process reaches its Redis.
	Connected bool
	Caches    bool
}
