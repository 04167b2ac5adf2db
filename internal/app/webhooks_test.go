package app_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/webhook"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func endpointsOf(t *testing.T, receivers ...*testenv.Receiver) (endpoints []outbox.Endpoint) {
	for _, receiver := range receivers {
		endpoint, err := webhook.New(receiver.URL+"/hooks?token=hush", testenv.WebhookSecret)
		testenv.Check(t, err)
		endpoints = append(endpoints, endpoint)
	}
	return endpoints
}

func wantWebhooks(t *testing.T, receiver *testenv.Receiver, want ...string) {
	t.Helper()
	testenv.Eventually(t, "the last webhook", func() bool { return len(receiver.Accepted()) >= len(want) })
	if diff := cmp.Diff(want, receiver.Accepted()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEachChangeIsToldOnceAndNothingOfAPostForItsAuthorAlone(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		receiver := testenv.StartReceiver(t)
		s := apptest.Serve(t, apptest.Alone(database), app.Options{Webhooks: endpointsOf(t, receiver), Review: post.ReviewNew, TrashTime: time.Hour})
		ada, bob, key := s.SignUp("ada"), s.SignUp("bob"), s.Key("backend")
		s.Do("POST", "/users", "login", "ada", "password", testenv.Password).Want(http.StatusConflict)
		own := ada.Upload(testenv.Picture(0), "visibility", "me").Post()
		ada.Like(own)
		ada.Comment(own, "a note")
		ada.Do("PATCH", own.Path(), "caption", "edited").Post()
		ada.Do("DELETE", own.Path(), "forever", "true").Want(http.StatusNoContent)

		made := ada.Publish("")
		key.Do("POST", "/review/ada/"+made.ID).Want(http.StatusNoContent)
		ada.Do("PATCH", made.Path(), "caption", "edited").Post()
		var comment string
		for range 2 {
			bob.Subscribe("ada")
			bob.Like(made)
			comment = bob.With("Idempotency-Key", "1").Comment(made, "hello")
		}
		var report struct{ ID string }
		bob.Do("POST", "/reports", "username", "ada", "post", made.ID).Decode(&report)
		for range 2 {
			bob.Do("PUT", "/blocks/ada").Want(http.StatusNoContent)
			ada.Do("DELETE", made.Path()).Want(http.StatusNoContent)
		}
		ada.Do("POST", "/trash/"+made.ID+"/restore").Want(http.StatusNoContent)
		ada.Do("PATCH", made.Path(), "visibility", "me").Post()
		for range 2 {
			key.Do("DELETE", "/users/bob").Want(http.StatusNoContent)
		}
		hers := " ada " + made.ID
		wantWebhooks(t, receiver, "user.created ada", "user.created bob", "post.pending"+hers, "post.created"+hers, "post.edited"+hers,
			"subscription.created bob ada", "like.created bob"+hers, "comment.created bob"+hers+" "+comment, "report.created bob ada"+hers+" "+report.ID,
			"subscription.deleted bob ada", "post.deleted"+hers, "post.created"+hers, "post.deleted"+hers, "user.deleted bob")
	})
}

// unsure is a store that fails to say whether it has added a post.
type unsure struct {
	store.Store
	adds atomic.Bool
}

func (u *unsure) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	if u.adds.Load() {
		if err := u.Store.AddPost(ctx, post, files); err != nil {
			return err
		}
	}
	return blog.Outage("the database", context.DeadlineExceeded)
}

func TestAWriteThatTimedOutIsToldOnlyIfItLanded(t *testing.T) {
	receiver, database := testenv.StartReceiver(t), &unsure{Store: testenv.OpenSQLite(t, t.TempDir())}
	s := apptest.Serve(t, apptest.Alone(database), app.Options{Webhooks: endpointsOf(t, receiver), OwnFolder: t.TempDir()})
	ada := s.Member("ada")
	ada.Upload(testenv.Picture(0)).Want(http.StatusServiceUnavailable)
	database.adds.Store(true)
	ada.Upload(testenv.Picture(0)).Want(http.StatusServiceUnavailable)
	testenv.Check(t, s.Work.Serve(t.Context()))
	testenv.Eventually(t, "both tasks to have run", func() bool {
		due, err := database.DueTasks(t.Context(), time.Now(), 9)
		testenv.Check(t, err)
		return !slices.ContainsFunc(due, func(task blog.Task) bool { return task.Event.Kind == blog.WebhookDue })
	})
	wantWebhooks(t, receiver, "post.created ada "+ada.Get("/users/ada/posts").Posts()[0].ID)
}

func TestAnEndpointThatHangsDelaysNoOtherAndOneThatFailsCatchesUp(t *testing.T) {
	t.Parallel()
	hanging, failing, healthy := testenv.StartReceiver(t), testenv.StartReceiver(t), testenv.StartReceiver(t)
	hanging.Status.Store(testenv.Hang)
	failing.Status.Store(http.StatusFound)
	s := apptest.Embedded(t, app.Options{Webhooks: endpointsOf(t, hanging, failing, healthy), OwnFolder: t.TempDir(), TaskWait: time.Minute})
	testenv.Check(t, s.Work.Serve(t.Context()))
	ada, boss := s.Member("ada"), s.Admin("boss")
	var want []string
	for range 50 { // These are more than the tasks that an instance runs at a time.
		ada.Subscribe("boss")
		ada.Do("POST", "/unsubscribe", "username", "boss").Want(http.StatusOK)
		want = append(want, "subscription.created ada boss", "subscription.deleted ada boss")
	}
	wantWebhooks(t, healthy, want...)
	page := string(boss.Get("/app/admin").Want(http.StatusOK).Body)
	if !strings.Contains(page, "it answered with status 302") || !strings.Contains(page, "Last delivery") || strings.Contains(page, "hush") {
		t.Errorf("the admin's page does not show how the webhooks stand, or shows a secret:\n%s", page)
	}
	failing.Status.Store(http.StatusNoContent)
	wantWebhooks(t, failing, want...)
}

func TestAWebhookIsGivenUpAfterThreeDays(t *testing.T) {
	receiver := testenv.StartReceiver(t)
	receiver.Status.Store(http.StatusInternalServerError)
	endpoints := endpointsOf(t, receiver)
	s := apptest.Embedded(t, app.Options{Webhooks: endpoints})
	for age, isTriedAgain := range map[time.Duration]bool{71 * time.Hour: true, 73 * time.Hour: false} {
		news := blog.News{ID: blog.NewID(time.Now().Add(-age)), Type: blog.UserCreatedNews, Login: "ada"}
		if err := s.Outbox.Deliver(t.Context(), blog.Event{News: news, Endpoint: endpoints[0].ID(), Landed: true}); (err != nil) != isTriedAgain {
			t.Errorf("after %v: got %v", age, err)
		}
	}
}
