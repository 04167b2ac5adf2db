package store

import "fmt"

const (
	// Version is the schema that this release makes, in both stores.
	Version = 3
	// OldestToServe is the oldest Version of a binary that may serve a site at
	// this Version. It rises when an older one would show or lose what it must not.
	OldestToServe = 3
)

// CheckMayServe refuses a site whose mark says that this release is too old for it.
func CheckMayServe(oldestToServe int) error {
	if oldestToServe > Version {
		return fmt.Errorf("it needs an img2web of schema version %d or later, and this one has version %d: upgrade img2web", oldestToServe, Version)
	}
	return nil
}
