package app_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// countingStore counts some reads.
type countingStore struct {
	store.Store
	reads atomic.Int64
}

func (c *countingStore) Token(ctx context.Context, id blog.TokenID) (blog.Token, bool, error) {
	c.reads.Add(1)
	return c.Store.Token(ctx, id)
}

func (c *countingStore) User(ctx context.Context, login blog.Login) (blog.User, error) {
	c.reads.Add(1)
	return c.Store.User(ctx, login)
}

func (c *countingStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	c.reads.Add(1)
	return c.Store.Posts(ctx, author, span)
}

func (c *countingStore) readsOf(do func()) int64 {
	before := c.reads.Load()
	do()
	return c.reads.Load() - before
}

func serveCounting(t *testing.T, limits ratelimit.Rules) (*apptest.Site, *countingStore) {
	s := &countingStore{Store: testenv.OpenSQLite(t, t.TempDir())}
	return apptest.Serve(t, apptest.Alone(s), app.Options{CacheBytes: apptest.CacheBytes, Limits: limits}), s
}

func TestDeadTokensAreNotLookedUpPastTheLimit(t *testing.T) {
	site, s := serveCounting(t, ratelimit.Rules{ratelimit.Read: {Limit: 5, Window: time.Hour}})
	ada := site.Member("ada")
	ada.Get("/feed").Want(http.StatusOK)
	reads := s.readsOf(func() {
		for i := range 30 {
			site.With("Authorization", fmt.Sprint("Bearer YWRh.dead", i)).Get([]string{"/feed", "/api/v1/timelines/home"}[i%2])
		}
	})
	equal(t, "lookups", reads, 5)
	ada.Get("/feed").Want(http.StatusOK)
}

func TestTheMentionsTabLooksUpNobodyWhoOnlyLiked(t *testing.T) {
	site, s := serveCounting(t, nil)
	ada := site.Member("ada")
	post := ada.Publish("")
	site.Member("bob").Comment(post, "hello")
	id, err := blog.ParsePostID(post.ID)
	testenv.Check(t, err)
	for i := range 200 {
		like := blog.Like{Post: blog.PostRef{Author: "ada", ID: id}, Login: blog.Login(fmt.Sprint("fan", i))}
		testenv.Check(t, site.Notifications.Liked(t.Context(), like))
	}
	var mentions []struct{ Type string }
	if reads := s.readsOf(func() { ada.Get("/api/v1/notifications?types[]=mention").Want(http.StatusOK).Decode(&mentions) }); reads > 9 || len(mentions) != 1 {
		t.Errorf("%d mentions took %d reads", len(mentions), reads)
	}
}

func TestDeletingAPopularAccountLeavesOthersCachesAlone(t *testing.T) {
	site, s := serveCounting(t, nil)
	star, bob, fan := site.Member("star"), site.Member("bob"), site.Member("fan")
	for i := range 250 {
		testenv.Check(t, s.AddEdge(t.Context(), testenv.Subscription(blog.Login(fmt.Sprint("fan", i)), "star")))
	}
	star.Publish("star")
	bob.Publish("bob")
	bob.Subscribe("bob")
	fan.Subscribe("star", "bob")
	subscriptions := func() int {
		var account struct {
			Following int `json:"following_count"`
		}
		fan.Get("/api/v1/accounts/verify_credentials").Want(http.StatusOK).Decode(&account)
		return account.Following
	}
	equal(t, "the fan's feed", fmt.Sprint(fan.Get("/feed").Captions(), subscriptions()), "bob star2")
	bob.Get("/feed").Want(http.StatusOK)
	testenv.Check(t, site.Accounts.Delete(t.Context(), blog.Operator, "star"))
	equal(t, "reads for another's feed", s.readsOf(func() { bob.Get("/feed").Want(http.StatusOK) }), 0)
	equal(t, "the fan's feed after", fmt.Sprint(fan.Get("/feed").Captions(), subscriptions()), "bob1")
}
