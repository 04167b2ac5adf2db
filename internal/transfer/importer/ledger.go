package importer

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// fingerprint tells one imported post from another, whatever its date. It is
// kept in the eight bytes of the id that are otherwise random, so an author's
// ids record what has been imported, and a deleted post's id still does.
//
// There it is XORed with a hash of the login. Two authors of one picture thus
// get different ids, as feed cursors need, and a post keeps its fingerprint
// through any chain of exports and imports.
type fingerprint [8]byte

func fingerprintOf(picture []byte) fingerprint {
	hash := sha256.Sum256(picture)
	return canonical([8]byte(hash[:]))
}

// combined is the fingerprint of a post with these pictures.
func combined(pictures []fingerprint) fingerprint {
	if len(pictures) == 1 {
		return pictures[0]
	}
	var all []byte
	for _, picture := range pictures {
		all = append(all, picture[:]...)
	}
	return fingerprintOf(all)
}

func fingerprintIn(id blog.PostID, author blog.Login) fingerprint {
	return canonical(maskedBy(author, seedOf(id)))
}

// postID is the reverse of fingerprintIn.
func (f fingerprint) postID(author blog.Login, at time.Time) blog.PostID {
	return blog.PostIDAt(at, maskedBy(author, f))
}

// canonical overwrites the bits that an id cannot keep.
func canonical(seed [8]byte) fingerprint { return seedOf(blog.PostIDAt(time.Time{}, seed)) }

func seedOf(id blog.PostID) [8]byte {
	uuid := id.UUID()
	return [8]byte(uuid[8:])
}

func maskedBy(author blog.Login, seed [8]byte) [8]byte {
	mask := sha256.Sum256([]byte(author))
	subtle.XORBytes(seed[:], seed[:], mask[:])
	return seed
}

// ledger knows what the author has, and what this run has taken on.
type ledger struct {
	posted map[fingerprint]bool

	mu sync.Mutex
	// claimedBy holds the items' names.
	claimedBy map[fingerprint]string
}

func readLedger(ctx context.Context, config Config, author blog.Login) (*ledger, error) {
	l := &ledger{posted: map[fingerprint]bool{}, claimedBy: map[fingerprint]string{}}
	for post, err := range blog.WalkPosts(ctx, author, config.Store.Posts) {
		if err != nil {
			return nil, err
		}
		l.posted[fingerprintIn(post.ID, author)] = true
	}
	return l, nil
}

// hasEach reports whether every picture is a post of its own, as when an archive was imported as loose files.
func (l *ledger) hasEach(pictures []fingerprint) bool {
	return len(pictures) > 0 && !slices.ContainsFunc(pictures, func(picture fingerprint) bool { return !l.posted[picture] })
}

// claim returns a skip unless the named item is the first with its fingerprint.
func (l *ledger) claim(identity fingerprint, name string) error {
	if l.posted[identity] {
		return skipPosted
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if first, claimed := l.claimedBy[identity]; claimed {
		return copyOf(first)
	}
	l.claimedBy[identity] = name
	return nil
}
