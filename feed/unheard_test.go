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

	stray := w.start(nil, 0, command)
	var resume func()
	showsUnannounced("of a command without Redis that died before its notice", func() {
		testenv.Check(t, changes.Write(t.Context(), stray.Notices, func(context.Context) error { return nil }))
		resume = stray.pause(t)
	})
	testenv.Eventually(t, "brief entries", func() bool {
		return survivor.Notices.Lifetime() < changes.LongLifetime && survivor.isCaching(ada)
	})
	resume()
	stray.leave()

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

// killWriter has a new instance start a post of author's, and die after announcing it. The
// function that it returns makes the write land, as it may before the instance dies or long after.
func (w *world) killWriter(redis *testenv.Redis, author blog.Login, caption string) (land func()) {
	victim, announced, ended := w.start(redis, 0, instance), make(chan blog.PostID), make(chan struct{})
	w.t.Cleanup(func() { close(ended) })
	go changes.Append(context.Background(), victim.Notices, time.Now(), blog.Change{Kind: blog.PostAdded, Login: author}, //nolint:errcheck // It ends with the test.
		func(_ context.Context, id blog.PostID) ([]blog.Change, error) {
			announced <- id
			<-ended
			return nil, nil
		})
	post, _ := testenv.StoredPost(author, <-announced, caption, nil)
	victim.pause(w.t)
	victim.link.SetCut(true)
	return func() { testenv.Check(w.t, w.store.AddPost(w.t.Context(), post, nil)) }
}

func TestAKilledWriterPutsInDoubtOnlyWhatItAnnounced(t *testing.T) {
	t.Parallel()
	const beat = 200 * time.Millisecond
	w, redis := newWorld(t, beat), testenv.StartRedis(t)
	survivor := w.start(redis, 0, instance)
	ada, bob := survivor.Member("ada"), survivor.Member("bob")
	ada.Subscribe("ada")
	bob.Subscribe("bob")
	newest := func(p *process) string { return ada.At(p.URL).Get("/feed?images=links&limit=1").Captions() }

	land := w.killWriter(redis, "ada", "late")
	// This one has not heard the announcement being made.
	newcomer := w.start(redis, 0, instance)
	time.Sleep(15 * beat)
	for _, p := range []*process{survivor, newcomer} {
		testenv.Eventually(t, "caching", func() bool { return p.isCaching(bob) && p.isCaching(ada) })
	}
	land()
	for _, p := range []*process{survivor, newcomer} {
		testenv.Eventually(t, "a post that landed after its writer was found dead", func() bool { return newest(p) == "late" })
		if lifetime := p.Notices.Lifetime(); lifetime != changes.LongLifetime {
			t.Errorf("entries last %v", lifetime)
		}
	}
}
