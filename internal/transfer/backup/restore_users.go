package backup

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"github.com/img2web/img2web/internal/blog"
)

// fate is what became of one of the backup's users. Only the restored get their posts and subscriptions.
type fate int

const (
	// absent is a user who has been deleted, or could not be written.
	absent fate = iota
	restored
	loginTaken
)

func (r *restore) addUser(ctx context.Context, next record) error {
	user := next.User.user()
	user.Revision = r.revisionOf(user.Login)
	// Another site's admin gains no power over this one's users.
	user.Admin = user.Admin && r.kinship != stranger

	stored, err := r.Store.User(ctx, user.Login)
	if err == nil && stored.Login == "" {
		var created bool
		if created, err = r.Store.CreateUser(ctx, user); created {
			r.settle(user.Login, restored)
			return r.added(next, err)
		}
		if err == nil { // Someone has just signed up.
			stored, err = r.Store.User(ctx, user.Login)
		}
	}
	switch {
	case err != nil, !user.Exists(), !stored.Exists() && r.kinship != stranger:
		return err
	case stored.Exists() && r.isSameAccount(stored, user):
		r.settle(user.Login, restored)
	default:
		r.settle(user.Login, loginTaken)
	}
	return nil
}

// revisionOf is the same in every run, by which a later one knows an account that an earlier one made.
func (r *restore) revisionOf(login blog.Login) int64 {
	sum := sha256.Sum256([]byte(r.siteID + "/" + string(login)))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// isSameAccount wants proof, since anyone may have signed up under the login,
// even between two runs. Within one site a login is never given out twice.
func (r *restore) isSameAccount(stored, backedUp blog.User) bool {
	if r.kinship == sameSite || stored.Revision == backedUp.Revision {
		return true
	}
	// A hash has a random salt. Without one, a gateway says who is who, and a stranger's is another.
	return stored.PasswordHash == backedUp.PasswordHash && (stored.PasswordHash != "" || r.kinship == successor)
}

func (r *restore) settle(login blog.Login, outcome fate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fates[login] = outcome; outcome == loginTaken {
		r.result.Taken = append(r.result.Taken, login)
	}
}

// admits reports whether a record that names these users may be added, and counts one that is left out.
func (r *restore) admits(next record, logins ...blog.Login) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	admitted := true
	for _, login := range logins {
		if r.fates[login] == loginTaken {
			r.result.LeftOut.add(next)
			return false
		}
		admitted = admitted && r.fates[login] == restored
	}
	return admitted
}
