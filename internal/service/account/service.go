// Package account holds the rules for users: signing up and in, invitations,
// tokens, profiles, suspension and deletion.
package account

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that accounts use.
type Store interface {
	CreateUser(ctx context.Context, user blog.User) (bool, error)
	ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error)
	User(ctx context.Context, login blog.Login) (blog.User, error)
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	Terms(ctx context.Context, kind blog.TermKind, start string, first int) ([]blog.Term, error)
	PutAvatar(ctx context.Context, login blog.Login, data []byte) error
	Avatar(ctx context.Context, login blog.Login) ([]byte, error)
	AddToken(ctx context.Context, token blog.Token) error
	ExtendToken(ctx context.Context, token blog.Token) error
	Token(ctx context.Context, id blog.TokenID) (blog.Token, bool, error)
	DeleteToken(ctx context.Context, id blog.TokenID) error
	Binding(ctx context.Context, id blog.SecretHash) (blog.Login, error)
	ReplaceBinding(ctx context.Context, id blog.SecretHash, old, login blog.Login) (bool, error)
	AddInvite(ctx context.Context, invite blog.Invite) (bool, error)
	ReplaceInvite(ctx context.Context, invite blog.Invite, oldRevision int64) (bool, error)
	Invite(ctx context.Context, id string) (blog.Invite, bool, error)
	Invites(ctx context.Context) ([]blog.Invite, error)
	DeleteInvite(ctx context.Context, id string) error

	AddApplication(ctx context.Context, application blog.Application) (bool, error)
	Application(ctx context.Context, shape blog.Login) (blog.Application, bool, error)
	Applications(ctx context.Context, after blog.ID, limit int) ([]blog.Application, error)
	DeleteApplication(ctx context.Context, application blog.Application) error

	AddKey(ctx context.Context, key blog.ServiceKey) (bool, error)
	Keys(ctx context.Context) ([]blog.ServiceKey, error)
	DeleteKey(ctx context.Context, name string) error
}

// Config is what a Service needs.
type Config struct {
	Store      Store
	Notices    changes.Bus
	Keys       idempotency.Keys
	Work       *work.Queue
	Visibility *visibility.Rule
	// MakeAvatar makes an upload fit to serve as one.
	MakeAvatar func(ctx context.Context, upload []byte) (blog.Encoded, error)
	Audit      *audit.Log
	Outbox     *outbox.Outbox
	Signup     Signup
	// Host is set on a site that federates, where login@Host is login.
	Host   string
	Caches cache.Registry
	// CacheBytes bounds the cached users and tokens; 0 caches nothing.
	CacheBytes int64
	Now        func() time.Time
	Log        *slog.Logger
}

// Service applies the rules.
type Service struct {
	config   Config
	hasher   *hasher
	users    *cache.Cache[blog.Login, *blog.User]
	tokens   *cache.Cache[blog.TokenID, blog.Token]
	bindings *cache.Cache[blog.SecretHash, blog.Login]
	// keys has one entry.
	keys       *cache.Cache[struct{}, []blog.ServiceKey]
	extensions singleflight.Group
	ids        blog.IDs
	// spending keeps this instance's uses of invitations from contending in the store.
	spending sync.Mutex
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{
		config: config,
		hasher: newHasher(),
		users: cache.New(config.Caches, cache.Spec[blog.Login, *blog.User]{
			Name: "users", MaxBytes: config.CacheBytes * 2 / 3,
			BytesOf: func(u *blog.User) int {
				return int(unsafe.Sizeof(*u)) + len(u.Login) + len(u.DisplayName) + len(u.Bio) + len(u.Avatar) + len(u.PasswordHash)
			},
			InvalidatedBy: []blog.ChangeKind{blog.UserChanged}, KeysOf: cache.ByLogin,
		}),
		// A site has tokens or bindings, never both.
		tokens: cache.New(config.Caches, cache.Spec[blog.TokenID, blog.Token]{
			Name: "tokens", MaxBytes: config.CacheBytes / 3,
			BytesOf:       func(t blog.Token) int { return 128 + len(t.Login) },
			InvalidatedBy: []blog.ChangeKind{blog.TokenChanged}, KeysOf: cache.ByToken,
		}),
		keys: cache.New(config.Caches, cache.Spec[struct{}, []blog.ServiceKey]{
			Name: "service keys", MaxBytes: config.CacheBytes / 32,
			BytesOf:   func(keys []blog.ServiceKey) int { return 160 * cap(keys) },
			ClearedBy: []blog.ChangeKind{blog.KeysChanged},
		}),
		// A binding is checked against its user.
		bindings: cache.New(config.Caches, cache.Spec[blog.SecretHash, blog.Login]{
			Name: "bindings", MaxBytes: config.CacheBytes / 3,
			BytesOf: func(l blog.Login) int { return 64 + len(l) },
		}),
	}
}

// Find returns a user, who may not exist. Like Get and FindAll it is for
// services, which ask the visibility rule before they show what it returns.
func (s *Service) Find(ctx context.Context, login blog.Login) (blog.User, error) {
	user, err := s.users.View(ctx).Get(ctx, login, func(ctx context.Context) (*blog.User, error) {
		user, err := s.config.Store.User(ctx, login)
		return &user, err
	})
	if err != nil {
		return blog.User{}, err
	}
	return *user, nil
}

// Get returns the user whom someone means by a login, in any letter case, and
// otherwise an error with the given code. Use the user's own Login from then on.
func (s *Service) Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error) {
	user, err := s.resolve(ctx, login)
	if err != nil {
		return user, err
	}
	if !user.Exists() {
		return blog.User{}, blog.NoSuchUser(ifMissing, string(login))
	}
	return user, nil
}

const lookupParallelism = 16

// FindAll is Find for many, in the same order.
func (s *Service) FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error) {
	users := make([]blog.User, len(logins))
	return users, s.FindEach(ctx, logins, func(i int, user blog.User) { users[i] = user })
}

// FindEach is FindAll for a caller who keeps little of each user. It calls found in any order, and perhaps concurrently.
func (s *Service) FindEach(ctx context.Context, logins []blog.Login, found func(i int, user blog.User)) error {
	var missing []int
	cached := s.users.View(ctx)
	for i, login := range logins {
		if user, isCached := cached.Peek(login); isCached {
			found(i, *user)
		} else {
			missing = append(missing, i)
		}
	}
	if missing == nil {
		return nil
	}
	var lookups errgroup.Group
	lookups.SetLimit(lookupParallelism)
	for _, i := range missing {
		lookups.Go(func() error {
			user, err := s.Find(ctx, logins[i])
			if err == nil {
				found(i, user)
			}
			return err
		})
	}
	return lookups.Wait()
}

const updateAttempts = 10

// update applies change to the stored user, again if another write came between.
func (s *Service) update(ctx context.Context, login blog.Login, change func(*blog.User) error) (blog.User, error) {
	for range updateAttempts {
		user, err := s.config.Store.User(ctx, login)
		if err != nil {
			return blog.User{}, err
		}
		oldRevision, oldTerms := user.Revision, blog.TermsOf(user)
		if err := change(&user); err != nil {
			return blog.User{}, err
		}
		user.Revision = newRevision()
		replaced, err := s.write(ctx, login, func(ctx context.Context) (bool, error) { return s.config.Store.ReplaceUser(ctx, user, oldRevision) })
		if err != nil {
			return user, err
		}
		if !replaced {
			continue
		}
		if user.Exists() && !slices.Equal(blog.TermsOf(user), oldTerms) {
			s.config.Work.Emit(ctx, blog.Event{Kind: blog.TermsChanged, Login: login})
		}
		return user, nil
	}
	return blog.User{}, errContended
}

var errContended = blog.Errorf(blog.Unavailable, "many requests are changing this at once; try again shortly")

// write runs a conditional write to a user's row. Even a refused one is
// published, since the winner's notice may be still to come.
func (s *Service) write(ctx context.Context, login blog.Login, write func(context.Context) (bool, error)) (written bool, err error) {
	err = changes.Write(ctx, s.config.Notices, func(ctx context.Context) (err error) {
		written, err = write(ctx)
		return err
	}, blog.Change{Kind: blog.UserChanged, Login: login})
	return written, err
}

// updateExisting is update for a user who must exist.
func (s *Service) updateExisting(ctx context.Context, login blog.Login, change func(*blog.User)) (blog.User, error) {
	meant, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return blog.User{}, err
	}
	return s.update(ctx, meant.Login, func(user *blog.User) error {
		if !user.Exists() {
			return blog.NoSuchUser(blog.NotFound, string(login))
		}
		change(user)
		return nil
	})
}

func newRevision() int64 { return rand.Int64() } //nolint:gosec // It must differ, but is no secret.
