package app_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// mortalStore is one instance's way to the store. Once doomed it makes a few more of the writes that
// follow from an action's first, and then none, as if the instance had been killed there.
type mortalStore struct {
	store.Store
	doomed     atomic.Bool
	writesLeft atomic.Int64
}

var errKilled = errors.New("the instance was killed")

func (m *mortalStore) unlessDead(write func() error) error {
	if m.doomed.Load() && m.writesLeft.Add(-1) < 0 {
		return errKilled
	}
	return write()
}

func (m *mortalStore) PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error {
	return m.unlessDead(func() error { return m.Store.PutCount(ctx, key, count, began) })
}

func (m *mortalStore) AddNotification(ctx context.Context, n blog.Notification) (id blog.PostID, err error) {
	err = m.unlessDead(func() error {
		id, err = m.Store.AddNotification(ctx, n)
		return err
	})
	return id, err
}

func (m *mortalStore) AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	return m.unlessDead(func() error { return m.Store.AddTag(ctx, tag, post) })
}

func (m *mortalStore) RemoveTag(ctx context.Context, tag blog.Tag, posts ...blog.PostRef) error {
	return m.unlessDead(func() error { return m.Store.RemoveTag(ctx, tag, posts...) })
}

func (m *mortalStore) PurgePost(ctx context.Context, post blog.PostRef) error {
	return m.unlessDead(func() error { return m.Store.PurgePost(ctx, post) })
}

func (m *mortalStore) PurgeUser(ctx context.Context, login blog.Login) error {
	return m.unlessDead(func() error { return m.Store.PurgeUser(ctx, login) })
}

// modelRun acts on two instances, and on the model.
type modelRun struct {
	*socialModel
	ctx       context.Context
	instances [2]*app.Site
	stores    [2]*mortalStore
	// made numbers the logins and comments, and ids the posts.
	made int
	ids  blog.IDs
}

// action is drawn first, and may then be done on any instance, however often. record tells the model once.
type action struct {
	do     func(s *app.Site) error
	record func()
}

func (r *modelRun) user(t *rapid.T) blog.Login {
	return r.users[rapid.IntRange(0, len(r.users)-1).Draw(t, "user")]
}

func (r *modelRun) post(t *rapid.T) blog.PostRef {
	return r.posts[rapid.IntRange(0, len(r.posts)-1).Draw(t, "post")].Ref()
}

func (r *modelRun) publishing(t *rapid.T) action {
	mentioned := r.user(t)
	post, files := testenv.StoredPost(r.user(t), r.ids.Next(time.Now()), fmt.Sprintf("#%s with @%s", tag, mentioned), testenv.Picture(0))
	return action{func(s *app.Site) error { return s.Posts.Insert(r.ctx, new(*post), files) }, func() {
		r.posts = append(r.posts, post)
		r.tell(blog.Notification{To: mentioned, From: post.Author, Type: blog.MentionNotification, Post: post.Ref()})
	}}
}

func (r *modelRun) liking(login blog.Login, post blog.PostRef) action {
	return action{func(s *app.Site) error { return s.Reactions.Like(r.ctx, member(login), post) }, func() { r.like(login, post) }}
}

func (r *modelRun) unliking(login blog.Login, post blog.PostRef) action {
	return action{func(s *app.Site) error { return s.Reactions.Unlike(r.ctx, member(login), post) }, func() {
		delete(r.likes, blog.Like{Post: post, Login: login})
	}}
}

func (r *modelRun) commenting(t *rapid.T, post blog.PostRef) action {
	r.made++
	writer, mentioned := member(r.user(t)), r.user(t)
	text := fmt.Sprint("@", mentioned, " number ", r.made)
	var added atomic.Pointer[blog.Comment]
	return action{func(s *app.Site) error {
		comment, err := s.Reactions.AddComment(r.ctx, writer, post, reaction.Draft{Text: text, IdempotencyKey: text})
		added.Store(&comment.Comment)
		return err
	}, func() { r.comment(*added.Load(), mentioned) }}
}

func (r *modelRun) deletingComment(t *rapid.T) action {
	c := r.comments[rapid.IntRange(0, len(r.comments)-1).Draw(t, "comment")]
	return action{func(s *app.Site) error { return s.Reactions.DeleteComment(r.ctx, member(c.Post.Author), c.Post, c.ID) }, func() { r.deleteComment(c.ID) }}
}

func (r *modelRun) deletingPost(post blog.PostRef) action {
	return action{func(s *app.Site) error { return s.Posts.Delete(r.ctx, member(post.Author), post.Author, post.ID) }, func() { r.deletePost(post) }}
}

func (r *modelRun) deletingUser(login blog.Login) action {
	return action{func(s *app.Site) error { return s.Accounts.Delete(r.ctx, blog.Operator, login) }, func() { r.deleteUser(login) }}
}

// repeatable draws an action that may be done twice.
func (r *modelRun) repeatable(t *rapid.T) action {
	switch kind := rapid.SampledFrom([]string{"like", "comment", "unlike", "post", "delete comment", "delete post"}).Draw(t, "kind"); {
	case kind == "post" || len(r.posts) < 2:
		return r.publishing(t)
	case kind == "like":
		return r.liking(r.user(t), r.post(t))
	case kind == "unlike" && len(r.likes) > 0:
		likes := slices.SortedFunc(maps.Keys(r.likes), func(a, b blog.Like) int { return slices.Compare(keyOf(a), keyOf(b)) })
		like := likes[rapid.IntRange(0, len(likes)-1).Draw(t, "like")]
		return r.unliking(like.Login, like.Post)
	case kind == "delete comment" && len(r.comments) > 0:
		return r.deletingComment(t)
	case kind == "delete post":
		return r.deletingPost(r.post(t))
	}
	return r.commenting(t, r.post(t))
}

func keyOf(like blog.Like) []byte { return append(like.Post.ID.SortKey(), like.Login...) }

func (r *modelRun) once(t *rapid.T, a action) {
	must(0, a.do(r.instances[rapid.IntRange(0, 1).Draw(t, "instance")]))(t)
	a.record()
}

// race does the actions at once, on the instances in turn. One that loses to a deletion finds nothing.
func (r *modelRun) race(t *rapid.T, actions ...action) {
	errs := make([]error, len(actions))
	var racers sync.WaitGroup
	for i, a := range actions {
		racers.Go(func() { errs[i] = a.do(r.instances[i%2]) })
	}
	racers.Wait()
	must(0, errors.Join(slices.DeleteFunc(errs, func(err error) bool { return blog.CodeOf(err) == blog.NotFound })...))(t)
}

// sweep does to the store what img2web sweep does.
func (r *modelRun) sweep(t *rapid.T) {
	must(0, r.instances[0].Work.Drain(r.ctx))(t)
	must(0, r.instances[0].Upkeep.Repair(r.ctx))(t)
	r.checkStored(r.ctx, t, r.instances[0])
}

// kill has an instance die during an action, whose first write stands.
func (r *modelRun) kill(t *rapid.T, a action) {
	r.stores[1].writesLeft.Store(rapid.Int64Range(0, 2).Draw(t, "writes"))
	r.stores[1].doomed.Store(true)
	if err := a.do(r.instances[1]); !errors.Is(err, errKilled) {
		must(0, err)(t)
	}
	must(0, r.instances[1].Tallies.Settle())(t) // It forgets the recounts that it owed.
	r.stores[1].doomed.Store(false)
	a.record()
	r.sweep(t)
}

func (r *modelRun) follow(t *rapid.T) {
	edge := testenv.Subscription(r.user(t), r.user(t))
	if r.follows[edge] {
		r.once(t, action{func(s *app.Site) error { return s.Relations.Remove(r.ctx, edge.From, edge.To) }, func() { delete(r.follows, edge) }})
		return
	}
	must(r.instances[0].Relations.Add(r.ctx, edge.From, edge.To))(t)
	r.follows[edge] = true
	r.tell(blog.Notification{To: edge.To, From: edge.From, Type: blog.SubscribeNotification})
}

func (r *modelRun) steps() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"act":    func(t *rapid.T) { r.once(t, r.repeatable(t)) },
		"follow": r.follow,
		"repeat on both at once": func(t *rapid.T) {
			a := r.repeatable(t)
			r.race(t, a, a, a)
			a.record()
		},
		"all like at once": func(t *rapid.T) {
			post := r.post(t)
			var likes []action
			for _, login := range r.users {
				likes = append(likes, r.liking(login, post))
				r.like(login, post)
			}
			r.race(t, likes...)
		},
		"like and unlike at once": func(t *rapid.T) {
			login, post := r.user(t), r.post(t)
			like, unlike := r.liking(login, post), r.unliking(login, post)
			r.race(t, like, unlike)
			if like.record(); len(must(r.instances[0].Store.Liked(r.ctx, login, []blog.PostRef{post}))(t)) == 0 {
				unlike.record()
			}
		},
		"react during a deletion": func(t *rapid.T) {
			post := r.post(t)
			r.race(t, r.liking(r.user(t), post), r.deletingPost(post), r.commenting(t, post))
			r.deletePost(post)
			r.sweep(t)
		},
		"kill":                       func(t *rapid.T) { r.kill(t, r.repeatable(t)) },
		"kill an account's deletion": func(t *rapid.T) { r.kill(t, r.deletingUser(r.user(t))) },
	}
}

// replenish keeps enough users and posts for any step.
func (r *modelRun) replenish(t *rapid.T) {
	for len(r.users) < 3 {
		r.made++
		r.users = append(r.users, must(r.instances[0].Accounts.AddWithoutPassword(r.ctx, blog.Login(fmt.Sprint("user", r.made))))(t).Login)
	}
	for len(r.posts) < 2 {
		r.once(t, r.publishing(t))
	}
}

// fewerChecks is for a property whose every case is long. -rapid.checks still asks for more.
func fewerChecks(t *testing.T, checks string) {
	if setting := flag.Lookup("rapid.checks"); setting.Value.String() == setting.DefValue {
		testenv.Check(t, setting.Value.Set(checks))
		t.Cleanup(func() { testenv.Check(t, setting.Value.Set(setting.DefValue)) })
	}
}

func TestTalliesListsAndNotificationsAgreeWithAModel(t *testing.T) {
	fewerChecks(t, "4")
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		r, together := &modelRun{ctx: t.Context()}, apptest.Together(t)
		for i := range r.instances {
			r.stores[i] = &mortalStore{Store: database}
			r.instances[i] = app.New(together(r.stores[i]), app.Options{CacheBytes: apptest.CacheBytes})
			t.Cleanup(r.instances[i].Close)
		}
		steps := r.steps()
		testenv.Property(t, func(t *rapid.T) {
			r.socialModel = newSocialModel()
			defer func() {
				for _, login := range slices.Clone(r.users) {
					must(0, r.deletingUser(login).do(r.instances[0]))(t)
				}
			}()
			for range 30 {
				r.replenish(t)
				steps[rapid.SampledFrom(slices.Sorted(maps.Keys(steps))).Draw(t, "step")](t)
				for _, instance := range r.instances {
					r.check(cache.Allow(r.ctx, instance.Notices), t, instance)
				}
			}
			r.checkStored(r.ctx, t, r.instances[0])
		})
	})
}
