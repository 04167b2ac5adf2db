// Package directory keeps the site's active accounts in memory, for searching
// and for listing the public ones. It is read from the users on first use, so it needs no table.
package directory

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Directory needs.
type Config struct {
	Store interface {
		Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	}
	Accounts interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Caches cache.Registry
	// CacheBytes bounds the directory. One that does not fit is read anew each time.
	CacheBytes int64
}

// Entry is an active account.
type Entry struct {
	Login blog.Login
	// Name is the display name as blog.SearchKey leaves it.
	Name string
	// Listed is visibility.IsListed.
	Listed bool
}

// maxChanged is how many accounts may change before all are read again.
const maxChanged = 256

// Directory is the accounts as they were when last read, and those that have changed since.
type Directory struct {
	config Config
	// Each cache has one entry. current is base with the changes applied.
	base, current *cache.Cache[struct{}, []Entry]

	mu      sync.Mutex
	changed map[blog.Login]bool
}

// New returns a Directory.
func New(config Config) *Directory {
	const entryBytes = int(unsafe.Sizeof(Entry{}))
	d := &Directory{config: config, changed: map[blog.Login]bool{}}
	d.base = cache.New(config.Caches, cache.Spec[struct{}, []Entry]{
		Name: "directory", MaxBytes: config.CacheBytes * 2 / 3,
		BytesOf: func(entries []Entry) int {
			total := cap(entries) * entryBytes
			for _, entry := range entries {
				total += len(entry.Login) + len(entry.Name)
			}
			return total
		},
	})
	config.Caches.Notices.Listen(d.noteChange)
	d.current = cache.New(config.Caches, cache.Spec[struct{}, []Entry]{
		Name: "current directory", MaxBytes: config.CacheBytes / 3,
		BytesOf:   func(entries []Entry) int { return cap(entries) * entryBytes },
		ClearedBy: []blog.ChangeKind{blog.UserChanged},
	})
	return d
}

func (d *Directory) noteChange(change blog.Change) {
	if change.Kind != blog.UserChanged {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.changed[change.Login] = true; len(d.changed) > maxChanged {
		d.base.Clear()
		clear(d.changed)
	}
}

// All returns the entries, sorted by login. They must not be changed.
func (d *Directory) All(ctx context.Context) ([]Entry, error) {
	cached := d.current.View(ctx)
	if !cached.InUse() {
		return d.read(ctx)
	}
	return cached.Get(ctx, struct{}{}, func(ctx context.Context) ([]Entry, error) {
		// The changes are taken first: any that are dropped after this are in the base that replaces them.
		d.mu.Lock()
		changed := blog.Logins(slices.Sorted(maps.Keys(d.changed)))
		d.mu.Unlock()
		base, err := d.base.View(ctx).Get(ctx, struct{}{}, d.read)
		if err != nil {
			return base, err
		}
		if len(changed) == 0 {
			return base, nil
		}
		users, err := d.config.Accounts.FindAll(ctx, changed)
		entries := slices.DeleteFunc(slices.Clone(base), func(entry Entry) bool { return changed.Has(entry.Login) })
		for _, user := range users {
			entries = appendActive(entries, user)
		}
		return sorted(entries), err
	})
}

func (d *Directory) read(ctx context.Context) (entries []Entry, _ error) {
	for user, err := range blog.WalkUsers(ctx, "", d.config.Store.Users) {
		if err != nil {
			return nil, err
		}
		entries = appendActive(entries, user)
	}
	return sorted(entries), nil
}

func appendActive(entries []Entry, user blog.User) []Entry {
	if !user.IsActive() {
		return entries
	}
	return append(entries, Entry{Login: user.Login, Name: blog.SearchKey(user.DisplayName), Listed: visibility.IsListed(user)})
}

func sorted(entries []Entry) []Entry {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(string(a.Login), string(b.Login)) })
	return entries
}

// Listed returns the logins of the public accounts.
func (d *Directory) Listed(ctx context.Context) (blog.Logins, error) {
	entries, err := d.All(ctx)
	listed := make(blog.Logins, 0, len(entries))
	for _, entry := range entries {
		if entry.Listed {
			listed = append(listed, entry.Login)
		}
	}
	return listed, err
}
