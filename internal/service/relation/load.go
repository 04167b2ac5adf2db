package relation

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
)

// loaderBytes bounds what a Loader remembers of users. It is enough for about 300,000.
const loaderBytes = 96 << 20

// Loader adds subscriptions from an operator's list. They need no approval, and tell nobody. It reads each user
// once, so a block that is made meanwhile is left to the next repair. The rule hides the posts until then.
type Loader struct {
	service *Service
	users   cache.View[blog.Login, *loadedUser]
	// uncounted has those whose number of followers is out of date.
	uncounted map[blog.Login]bool
}

// loadedUser is nobody if its login is empty.
type loadedUser struct {
	login blog.Login
	// relationships and most are set once the user has been a follower. They have at most so many subscriptions.
	relationships *blog.Relationships
	most          int
}

// Loader returns one, which is for one goroutine and must be finished.
func (s *Service) Loader() *Loader {
	bytesOf := func(u *loadedUser) int { return 160 + 2*len(u.login) }
	return &Loader{service: s, users: cache.NewImmutable[blog.Login](cache.Registry{Watch: func(string, func() cache.Usage) {}}, "loaded users", loaderBytes, bytesOf), uncounted: map[blog.Login]bool{}}
}

const loadParallelism = 32

// Add returns why each of some subscriptions was refused, or nil. With isStored they are only checked, as an earlier run has written them.
func (l *Loader) Add(ctx context.Context, edges []blog.Edge, isStored bool) (refusals []error, _ error) {
	users, err := l.lookUp(ctx, edges)
	if err != nil {
		return nil, err
	}
	refusals = make([]error, len(edges))
	var admitted []blog.Edge
	for i, edge := range edges {
		from, to := users[edge.From], users[edge.To]
		if refusals[i] = l.check(ctx, edge, from, to, admitted); blog.CodeOf(refusals[i]) == blog.Unavailable {
			return nil, refusals[i]
		}
		if refusals[i] == nil {
			admitted, l.uncounted[to.login] = append(admitted, blog.Subscription.From(from.login).Edge(to.login)), true
		}
	}
	if !isStored {
		if err := l.store(ctx, admitted); err != nil {
			return nil, err
		}
	}
	const mostUncounted = 250_000
	if len(l.uncounted) > mostUncounted {
		return refusals, l.Finish(ctx)
	}
	return refusals, nil
}

// lookUp returns everyone whom the edges name, by what they call them.
func (l *Loader) lookUp(ctx context.Context, edges []blog.Edge) (map[blog.Login]*loadedUser, error) {
	isFollower := map[blog.Login]bool{}
	for _, edge := range edges {
		isFollower[edge.To] = false
	}
	for _, edge := range edges {
		isFollower[edge.From] = true
	}
	named := slices.Collect(maps.Keys(isFollower))
	found := make([]*loadedUser, len(named))
	var reads errgroup.Group
	reads.SetLimit(loadParallelism)
	for i, login := range named {
		reads.Go(func() (err error) {
			found[i], err = l.user(ctx, login, isFollower[login])
			return err
		})
	}
	err := reads.Wait()
	users := make(map[blog.Login]*loadedUser, len(named))
	for i, login := range named {
		users[login] = found[i]
	}
	return users, err
}

func (l *Loader) user(ctx context.Context, login blog.Login, isFollower bool) (*loadedUser, error) {
	config := l.service.config
	user, err := l.users.Get(ctx, login, func(ctx context.Context) (*loadedUser, error) {
		user, err := config.Accounts.Get(ctx, login, blog.NotFound)
		return &loadedUser{login: user.Login}, blog.IgnoreNotFound(err)
	})
	if err != nil {
		return nil, err
	}
	if !isFollower || user.login == "" || user.relationships != nil {
		return user, nil
	}
	relationships, err := config.Visibility.Relationships(ctx, user.login)
	if err != nil {
		return nil, err
	}
	user.relationships = &relationships
	user.most, err = config.Store.CountLogins(ctx, blog.Subscription.From(user.login))
	return user, err
}

// check takes the subscriptions that are admitted and not yet stored.
func (l *Loader) check(ctx context.Context, asked blog.Edge, from, to *loadedUser, admitted []blog.Edge) error {
	switch {
	case from.login == "":
		return blog.NoSuchUser(blog.UnknownLogin, string(asked.From))
	case to.login == "":
		return blog.NoSuchUser(blog.UnknownLogin, string(asked.To))
	case from.relationships.Blocked(to.login):
		return blog.Errorf(blog.Forbidden, "one of %q and %q blocks the other", from.login, to.login)
	case from.most < Limit:
		from.most++
		return nil
	}
	edge, store := blog.Subscription.From(from.login).Edge(to.login), l.service.config.Store
	follows, err := store.HasEdge(ctx, edge)
	if err != nil {
		return err
	}
	if follows || slices.Contains(admitted, edge) {
		return nil
	}
	// Rows that were there already have raised the estimate.
	if from.most, err = store.CountLogins(ctx, blog.Subscription.From(from.login)); err != nil {
		return err
	}
	for _, waiting := range admitted {
		if waiting.From == from.login {
			from.most++
		}
	}
	if from.most >= Limit {
		return errFull(edge)
	}
	from.most++
	return nil
}

func (l *Loader) store(ctx context.Context, edges []blog.Edge) error {
	changed := map[blog.Change]bool{}
	for _, edge := range edges {
		changed[blog.Change{Kind: blog.SubscriptionsChanged, Login: edge.From}] = true
	}
	config := l.service.config
	return changes.Write(ctx, config.Notices, func(ctx context.Context) error { return config.Store.AddSubscriptions(ctx, edges) }, slices.Collect(maps.Keys(changed))...)
}

// Finish counts the followers of those who have gained some.
func (l *Loader) Finish(ctx context.Context) error {
	keys := make([]blog.CountKey, 0, len(l.uncounted))
	for login := range l.uncounted {
		keys = append(keys, blog.FollowersOf(login))
	}
	clear(l.uncounted)
	return l.service.config.Tallies.Recount(ctx, keys...)
}
