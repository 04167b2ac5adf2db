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
	ids             map[fingerprint][]blog.PostID
	deleted, undone map[fingerprint]bool
	// asImported has the posts that their author has not edited.
	asImported map[blog.PostID]exposure

	mu sync.Mutex
	// claimedBy holds the items' names.
	claimedBy map[fingerprint]string
	wanted    map[fingerprint]bool
}

// exposure is how openly a post is shown, or will be when its import is published.
type exposure struct {
	widest               blog.Visibility
	isCovered, isInDoubt bool
}

func exposureOf(post *blog.Post) exposure {
	e := exposure{widest: post.Visibility, isCovered: post.IsCovered(), isInDoubt: post.Origin.InDoubt && post.Visibility == blog.OnlyMe}
	// Imports before version 3 of the schema left no origin.
	if !post.Origin.Import.IsZero() {
		e.widest = post.Widened(blog.Public)
	}
	return e
}

func readLedger(ctx context.Context, config Config, author blog.Login) (*ledger, error) {
	l := &ledger{
		ids: map[fingerprint][]blog.PostID{}, deleted: map[fingerprint]bool{}, undone: map[fingerprint]bool{},
		asImported: map[blog.PostID]exposure{}, claimedBy: map[fingerprint]string{}, wanted: map[fingerprint]bool{},
	}
	for post, err := range blog.WalkPosts(ctx, author, config.Store.Posts) {
		if err != nil {
			return nil, err
		}
		switch identity := fingerprintIn(post.ID, author); {
		case post.Undone:
			l.undone[identity] = true
		case post.IsGone():
			l.deleted[identity] = true
		default:
			l.ids[identity] = append(l.ids[identity], post.ID)
			if post.Origin.Widest != blog.OnlyMe {
				l.asImported[post.ID] = exposureOf(&post)
			}
		}
	}
	return l, nil
}

// current returns the fingerprint that a post has or would get, and whether it has been posted.
// A deletion is for good, so after each undo the post takes the hash of its last fingerprint.
func (l *ledger) current(identity fingerprint) (_ fingerprint, isPosted bool) {
	for {
		if isPosted = l.ids[identity] != nil || l.deleted[identity]; isPosted || !l.undone[identity] {
			return identity, isPosted
		}
		identity = fingerprintOf(identity[:])
	}
}

// standing returns the ids of the posts that can be seen. Two imports at once can make more than one.
func (l *ledger) standing(identity fingerprint) []blog.PostID {
	identity, _ = l.current(identity)
	return l.ids[identity]
}

// isInDoubt reports whether there are such posts, and all may give way to an import that knows better.
func (l *ledger) isInDoubt(ids []blog.PostID) bool {
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id blog.PostID) bool { return !l.asImported[id].isInDoubt })
}

// checkNew returns a skip if a post has been made, or each of its pictures has
// been a post of its own, as when an archive was imported as loose files.
func (l *ledger) checkNew(identity fingerprint, pictures []fingerprint) error {
	if _, isPosted := l.current(identity); isPosted || len(pictures) == 0 {
		pictures = []fingerprint{identity}
	}
	reason := skipDeleted
	for _, picture := range pictures {
		picture, isPosted := l.current(picture)
		if !isPosted {
			return nil
		}
		if l.ids[picture] != nil {
			reason = skipPosted
		}
	}
	return reason
}

// want notes that this run's sources have these as posts.
func (l *ledger) want(identities []fingerprint) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, identity := range identities {
		l.wanted[identity] = true
	}
}

func (l *ledger) isWanted(identity fingerprint) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.wanted[identity]
}

// claim returns a skip unless the named item is this run's first with its fingerprint.
func (l *ledger) claim(identity fingerprint, name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if first, claimed := l.claimedBy[identity]; claimed {
		return copyOf(first)
	}
	l.claimedBy[identity] = name
	return nil
}
