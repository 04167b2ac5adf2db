package backup

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

var userSection = section{blank: func() record { return &userRecord{} }, dump: dumpUsers}

type userRecord struct {
	Login        blog.Login    `json:"login"`
	Standing     blog.Standing `json:"standing"`
	DisplayName  string        `json:"display_name,omitzero"`
	Bio          string        `json:"bio,omitzero"`
	Avatar       string        `json:"avatar,omitzero"`
	Admin        bool          `json:"admin,omitzero"`
	Moderator    bool          `json:"moderator,omitzero"`
	JoinedAt     time.Time     `json:"joined_at,omitzero"`
	Trusted      bool          `json:"trusted,omitzero"`
	Private      bool          `json:"private,omitzero"`
	PhotoDetails *bool         `json:"photo_details,omitzero"`
	Language     string        `json:"language,omitzero"`
	OnlyChosen   bool          `json:"only_chosen,omitzero"`
	PasswordHash string        `json:"password_hash,omitzero"`
	GatewayID    hexHash       `json:"gateway_id,omitzero"`
}

// recordOfUser counts a deletion that is under way as done.
func recordOfUser(u blog.User) *userRecord {
	if !u.Exists() {
		return &userRecord{Login: u.Login, Standing: blog.Deleted}
	}
	return &userRecord{
		Login: u.Login, Standing: u.Standing, DisplayName: u.DisplayName, Bio: u.Bio, Avatar: u.Avatar,
		Admin: u.IsAdmin(), Moderator: u.Role == blog.Moderator, JoinedAt: u.JoinedAt, Trusted: u.Trusted, Language: u.Language, OnlyChosen: u.OnlyChosen,
		Private: u.Private, PhotoDetails: u.PhotoDetails, PasswordHash: u.PasswordHash, GatewayID: hexHash(u.GatewayID),
	}
}

func (r *userRecord) user() blog.User {
	return blog.User{
		Login: r.Login, Standing: r.Standing, DisplayName: r.DisplayName, Bio: r.Bio, Avatar: r.Avatar,
		Role: blog.RoleOf(r.Admin, r.Moderator), JoinedAt: r.JoinedAt, Trusted: r.Trusted, Language: r.Language, OnlyChosen: r.OnlyChosen,
		Private: r.Private, PhotoDetails: r.PhotoDetails, PasswordHash: r.PasswordHash, GatewayID: blog.SecretHash(r.GatewayID),
	}
}

func (*userRecord) kind() string        { return "user" }
func (*userRecord) users() []blog.Login { return nil }

func (r *userRecord) check() error {
	if !r.user().Exists() && r.Standing != blog.Deleted {
		return fmt.Errorf("%.80q is not a standing", r.Standing)
	}
	return nil
}

// errNoUsers keeps a mistyped flag from putting an empty backup in place of a good one.
var errNoUsers = errors.New("the site has no users, so there is nothing to back up; check --data or --cassandra")

func dumpUsers(ctx context.Context, d *dump) error {
	outcome := errNoUsers
	for user, err := range blog.WalkUsers(ctx, "", blog.Everybody(d.Store)) {
		if err != nil {
			return err
		}
		if user.Standing == blog.Reserved {
			continue // It is derived from a login, and made again after a restore.
		}
		if err := d.write(recordOfUser(user)); err != nil {
			return err
		}
		outcome = nil
		if user.Exists() {
			d.logins = append(d.logins, user.Login)
		}
	}
	slices.Sort(d.logins)
	return outcome
}

// fate is what became of one of the backup's users. Only the restored get their posts and subscriptions.
type fate int

const (
	// absent is a user who has been deleted, or could not be written.
	absent fate = iota
	restored
	// restoredButPrivate is a private account that was here already, and chooses its own followers.
	restoredButPrivate
	loginTaken
)

func (r *userRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	user := r.user()
	if user.Login.IsRemote() && to.target == otherSite { // Their servers know nothing of this site.
		return false, nil
	}
	user.Revision = to.revisionOf(user.Login)
	if to.target == otherSite { // Its staff gain no power over this one's users.
		user.Role = blog.Member
	}

	stored, err := to.Store.User(ctx, user.Login)
	if err != nil {
		return false, err
	}
	if stored.Login == "" {
		if added, err = to.Store.CreateUser(ctx, user); added {
			stored = user
		} else if err == nil { // Someone has just signed up.
			stored, err = to.Store.User(ctx, user.Login)
		}
	}
	isDeletedHere := !stored.Exists() && stored.Standing != blog.Reserved
	switch {
	case err != nil, !user.Exists(), isDeletedHere && to.target != otherSite:
		return added, err
	case !stored.Exists() || !to.isSameAccount(stored, user):
		to.settle(user.Login, loginTaken)
		return false, nil
	case stored.Private && stored.Revision != user.Revision:
		to.settle(user.Login, restoredButPrivate)
	default:
		to.settle(user.Login, restored)
	}
	if stored.GatewayID != (blog.SecretHash{}) {
		_, err = to.Store.ReplaceBinding(ctx, stored.GatewayID, "", user.Login)
	}
	return added, err
}

// revisionOf is the same in every run, by which a later one knows an account that an earlier one made.
func (r *restore) revisionOf(login blog.Login) int64 {
	sum := sha256.Sum256([]byte(r.siteID + "/" + string(login)))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// isSameAccount wants proof, since anyone may have signed up under the login,
// even between two runs. Within one site a login is never given out twice.
func (r *restore) isSameAccount(stored, backedUp blog.User) bool {
	if r.target == sameSite || stored.Revision == backedUp.Revision || stored.Login.IsRemote() {
		return true
	}
	// A hash has a random salt. Without one, a gateway says who is who, and a stranger's is another.
	return stored.PasswordHash == backedUp.PasswordHash && stored.GatewayID == backedUp.GatewayID && (stored.PasswordHash != "" || r.target == successor)
}

func (r *restore) settle(login blog.Login, outcome fate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fates[login] = outcome; outcome == loginTaken {
		r.result.Taken = append(r.result.Taken, login)
	}
}

func (r *restore) fateOf(login blog.Login) fate {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fates[login]
}

// admits reports whether the users whom a record names are here, and counts a record that is left out.
func (r *restore) admits(next record) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	admitted := true
	for _, login := range next.users() {
		if r.fates[login] == loginTaken {
			r.result.LeftOut.add(next)
			return false
		}
		admitted = admitted && r.fates[login] != absent
	}
	return admitted
}
