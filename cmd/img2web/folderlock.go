package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockFolder keeps a second server off the embedded store, since neither would hear of the other's changes.
func (f *siteFlags) lockFolder() (unlock func(), err error) {
	if err := os.MkdirAll(f.Data, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.Data, "server.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", f.describeStore(), err)
	}
	if !locked {
		return nil, fmt.Errorf("another server is using %s; stop it, or give this one its own --data", f.describeStore())
	}
	return func() { _ = lock.Close() }, nil // The lock ends with the process in any case.
}
