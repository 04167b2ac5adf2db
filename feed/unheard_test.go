package feed_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/testenv"
)

// These cases share a keyspace, and each builds on the last.
func TestWhatTheRollNotices(t *testing.T) {
	t.Parallel()
	w, redis := newWorld(t, 200*time.Millisecond), testenv.StartRedis(t)
	lone := w.start(nil, 0, instance)
	ada := lone.SignUp("ada")
	ada.Subscribe("ada")
	testenv.Eventually(t, "a lone instance to cache without Redis", func() bool { return lone.isCaching(ada) })
	if lifetime := lone.Notices.Lifetime(); lifetime != changes.LongLifetime {
		t.Errorf("its entries last %v", lifetime)
	}
	lone.leave()

	survivor, victim := w.start(redis, 0, instance), w.start(redis, 0, instance)
	ada = ada.At(survivor.URL)
	// showsUnannounced stores a post behind the back of a warm cache, and waits for it to show.
	showsUnannounced := func(caption string, then func()) {
		testenv.Eventually(t, "caching", func() bool { return survivor.isCaching(ada) })
		post, _ := testenv.StoredPost("ada", blog.NewPostID(time.Now()), caption, nil)
		testenv.Check(t, w.store.AddPost(t.Context(), post, nil))
		then()
		testenv.Eventually(t, "the post "+caption, func() bool { return ada.Get("/feed?images=links&limit=1").Captions() == caption })
	}

	var resume func()
	showsUnannounced("of an instance that died before its notice", func() { resume = victim.pause(t) })
	testenv.Eventually(t, "brief entries", func() bool {
		return survivor.Notices.Lifetime() == changes.BriefLifetime && survivor.isCaching(ada)
	})
	resume()

	victim.link.SetCut(true)
	timedOut := func(context.Context) error { return blog.Errorf(blog.Unavailable, "timed out") }
	if err := changes.Write(t.Context(), survivor.Notices, timedOut, blog.Change{Kind: blog.PostAdded, Login: "ada"}); err == nil {
		t.Error("a failed write succeeded")
	}
	showsUnannounced("that landed after its write had failed", func() {})

	testenv.Eventually(t, "the instance without Redis to be unready", func() bool { return victim.Get("/readyz").Status == http.StatusServiceUnavailable })
	survivor.Get("/readyz").Want(http.StatusOK)
}

type unreachable struct{ changes.RollStore }

func (unreachable) Put(context.Context, blog.RollEntry, time.Duration) error {
	return blog.Errorf(blog.Unavailable, "no replica answers")
}

func (unreachable) Remove(context.Context, blog.RollEntry) error { return nil }

func TestWriterThatCannotJoinTheRollWritesNothing(t *testing.T) {
	roll, err := changes.NewRoll(t.Context(), changes.RollConfig{Store: unreachable{}, Log: testenv.Discard})
	testenv.Check(t, err)
	written := false
	err = changes.Write(t.Context(), roll, func(context.Context) error { written = true; return nil }, blog.Change{Kind: blog.UserChanged})
	if written || blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("written: %v, with the error %v", written, err)
	}
	roll.Close()
}
