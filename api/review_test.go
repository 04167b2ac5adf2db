package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func reviewPath(p testenv.Post) string { return "/review/" + p.Login + "/" + p.ID }

// toldOf returns the types of the caller's notifications, newest first.
func toldOf(caller *testenv.Client) string {
	var told []struct{ Type string }
	caller.Get("/notifications").Want(http.StatusOK).Decode(&told)
	return strings.Trim(strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(told)), "[]")
}

func underReview(t *testing.T, review post.Review, test func(t *testing.T, s *apptest.Site, ada, bob, mo *testenv.Client)) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := serveOn(t, database, app.Options{Review: review, TrashTime: time.Hour})
		ada, bob := s.Member("ada"), s.Member("bob")
		bob.Subscribe("ada")
		test(t, s, ada, bob, s.Moderator("mo"))
	})
}

func TestANewAccountsPostsAreHeldUntilOneIsReleased(t *testing.T) {
	underReview(t, post.ReviewNew, func(t *testing.T, s *apptest.Site, ada, bob, mo *testenv.Client) {
		first, second := ada.Publish("#sea @bob"), ada.Publish("second")
		equal(t, "pending", first.Pending, true)
		for _, list := range []string{"/feed", "/everyone", "/tags/sea", "/users/ada/posts"} {
			equal(t, list, bob.Get(list).Captions(), "")
		}
		equal(t, "bob is told", toldOf(bob), "")
		contains(t, string(bob.Get("/users/ada").Body), `"posts":0`)
		equal(t, "her own list", ada.Get("/users/ada/posts").Captions(), "second #sea @bob")
		page := mo.Get("/review?limit=1")
		equal(t, "the queue", page.Captions()+" "+mo.Get(page.Link("next")).Captions(), "second #sea @bob")
		mo.Get(first.Images[0].URL).Want(http.StatusOK)

		for range 2 {
			mo.Do("POST", reviewPath(first)).Want(http.StatusNoContent)
		}
		for _, list := range []string{"/feed", "/everyone", "/tags/sea", "/users/ada/posts"} {
			equal(t, list, bob.Get(list).Captions(), "#sea @bob")
		}
		equal(t, "bob is told", toldOf(bob), "mention")
		equal(t, "her next post is held", ada.Publish("third").Pending, false)
		equal(t, "the queue", mo.Get("/review").Captions(), "second")
		mo.Do("DELETE", reviewPath(first)).Want(http.StatusNotFound)

		for range 2 {
			mo.Do("DELETE", reviewPath(second)).Want(http.StatusNoContent)
			mo.Do("DELETE", first.Path()).Want(http.StatusNoContent)
		}
		testenv.Check(t, s.Upkeep.Repair(t.Context()))
		equal(t, "ada is told", toldOf(ada), "removal rejection subscribe")
		equal(t, "her trash", ada.Get("/trash").Captions(), "")
		contains(t, string(ada.Connect(s.RegisterApp("Phone"), "read").Get("/api/v1/notifications").Body), "did not accept one of your posts")
	})
}

func TestEditingOrWideningHoldsAPostAgain(t *testing.T) {
	underReview(t, post.ReviewAll, func(t *testing.T, _ *apptest.Site, ada, bob, mo *testenv.Client) {
		made := ada.Upload(testenv.Picture(0), "visibility", "me", "caption", "mine").Post()
		mo.Do("POST", reviewPath(made)).Want(http.StatusNotFound)
		for _, step := range []struct {
			name, value string
			isHeld      bool
		}{
			{"caption", "still mine", false},
			{"visibility", "unlisted", true},
			{"visibility", "followers", false},
			{"caption", "still mine", false},
			{"caption", "buy now", true},
			{"alt", "buy now", true},
			{"warning", "buy now", true},
			{"visibility", "public", true},
		} {
			edited := ada.Do("PATCH", made.Path(), step.name, step.value).Post()
			equal(t, step.name+" holds it", edited.Pending, step.isHeld)
			equal(t, "it is in the queue", len(mo.Get("/review").Posts()) == 1, step.isHeld)
			if step.isHeld {
				bob.Get(made.Path()).Want(http.StatusNotFound)
				mo.Do("POST", reviewPath(made), "edited_at", edited.EditedAt).Want(http.StatusNoContent)
				bob.Get(made.Path()).Want(http.StatusOK)
			}
		}
	})
}

func TestWhatWasChangedSinceItWasSeenIsNotReleased(t *testing.T) {
	underReview(t, post.ReviewNew, func(t *testing.T, _ *apptest.Site, ada, _, mo *testenv.Client) {
		made := ada.Publish("a harbour")
		ada.Do("PATCH", made.Path(), "caption", "buy now").Post()
		mo.Do("POST", reviewPath(made), "edited_at", made.EditedAt).WantProblem(http.StatusConflict, "idempotency_conflict")
		equal(t, "her next post is held", ada.Publish("").Pending, true)
	})
}

func TestTheQueueFollowsTheTrashAndSuspensions(t *testing.T) {
	underReview(t, post.ReviewAll, func(t *testing.T, s *apptest.Site, ada, bob, mo *testenv.Client) {
		made := ada.Publish("held")
		for _, step := range []struct {
			by      *testenv.Client
			request string
			waiting int
		}{
			{ada, "DELETE " + made.Path(), 0},
			{ada, "POST /trash/" + made.ID + "/restore", 1},
			{mo, "PUT /users/ada/suspension", 0},
			{mo, "DELETE /users/ada/suspension", 1},
		} {
			method, path, _ := strings.Cut(step.request, " ")
			step.by.Do(method, path).Want(http.StatusNoContent)
			count, err := s.Posts.CountHeld(t.Context(), blog.Operator, 9)
			testenv.Check(t, err)
			equal(t, "the badge after "+step.request, count, step.waiting)
			equal(t, "the queue", len(mo.Get("/review").Posts()), step.waiting)
			bob.Get(made.Path()).Want(http.StatusNotFound)
		}
	})
}

func TestImportedPostsAreHeldOnceOthersCouldSeeThem(t *testing.T) {
	underReview(t, post.ReviewAll, func(t *testing.T, s *apptest.Site, _, bob, mo *testenv.Client) {
		origin := blog.Origin{Import: blog.NewID(time.Now())}
		for _, visibility := range []blog.Visibility{blog.Public, blog.OnlyMe} {
			imported, files := testenv.StoredPost("ada", blog.NewPostID(time.Now().AddDate(-1, 0, int(visibility))), visibility.String(), testenv.Picture(0))
			imported.Visibility, imported.Origin = visibility, origin
			testenv.Check(t, s.Posts.Insert(t.Context(), imported, files))
		}
		equal(t, "the queue", mo.Get("/review").Captions(), "public")
		testenv.Check(t, s.Posts.PublishImport(t.Context(), "ada", origin.Import, blog.Public))
		equal(t, "the queue after publishing", mo.Get("/review").Captions(), "me public")
		equal(t, "the feed", bob.Get("/feed").Captions(), "")
	})
}

func TestAModeratorRemovesAReportedPostThatTheyCannotSee(t *testing.T) {
	underReview(t, post.ReviewOff, func(_ *testing.T, _ *apptest.Site, ada, bob, mo *testenv.Client) {
		made, own := ada.Upload(testenv.Picture(0), "visibility", "followers").Post(), ada.Upload(testenv.Picture(0), "visibility", "me").Post()
		bob.Do("POST", "/reports", "username", "ada", "post", made.ID).Want(http.StatusCreated)
		mo.Get(made.Path()).Want(http.StatusNotFound)
		mo.Do("DELETE", own.Path()).Want(http.StatusNotFound)
		mo.Do("DELETE", made.Path()).Want(http.StatusNoContent)
		bob.Get(made.Path()).Want(http.StatusNotFound)
	})
}
