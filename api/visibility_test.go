package api_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAPostRefusesWhatCouldPublishTooMuch(t *testing.T) {
	ada := serve(t, app.Options{}).SignUp("ada")
	post := ada.Publish("plain")
	for says, fields := range map[string][]string{
		`not "private"`:          {"visibility", "private"},
		`no parameter "privacy"`: {"privacy", "me"},
		`"Visibility"`:           {"Visibility", "me"},
		"true or false":          {"sensitive", "very"},
		"limit is 500":           {"warning", strings.Repeat("é", blog.MaxWarningLength+1)},
	} {
		for _, answer := range []*testenv.Response{ada.Upload(testenv.Picture(0), fields...), ada.Do("PATCH", post.Path(), fields...)} {
			if detail := answer.WantProblem(400, "invalid_parameter"); !strings.Contains(detail, says) {
				t.Errorf("%q: %s", fields, detail)
			}
		}
	}
	equal(t, "the posts", ada.Get("/users/ada/posts").Captions(), "plain")
}

func TestAnEditChangesOnlyWhatItSendsAndOutlastsARetry(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada := s.Member("ada").With("Idempotency-Key", "k")
		fields := []string{"visibility", " FOLLOWERS ", "sensitive", "yes", "warning", " Spiders "}
		post := ada.Upload(testenv.Picture(0), fields...).Post()
		describe := func(p testenv.Post) string {
			return fmt.Sprint(p.Visibility, " ", p.Sensitive, " ", p.Warning, " edited:", p.EditedAt != "")
		}
		equal(t, "as posted", describe(post), "followers true Spiders edited:false")
		ada.Upload(testenv.Picture(0)).WantProblem(409, "idempotency_conflict")

		for _, step := range [][3]string{
			{"visibility", "public", "public true Spiders edited:false"},
			{"warning", "", "public true  edited:true"},
			{"visibility", "me", "me true  edited:true"},
			{"sensitive", "false", "me false  edited:true"},
		} {
			equal(t, step[0], describe(ada.Do("PATCH", post.Path(), step[0], step[1]).Post()), step[2])
			ada.Upload(testenv.Picture(0), fields...).Want(200)
			equal(t, step[0]+", in a list after a retry", describe(ada.Get("/users/ada/posts").Posts()[0]), step[2])
		}
	})
}

func TestACommentForFollowersIsSeenByThemAndThoseItConcerns(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, fan, named, other := s.Member("ada"), s.Member("bob"), s.Member("fan"), s.Member("named"), s.Member("other")
		post := ada.Publish("")
		fan.Subscribe("bob")
		other.Comment(post, "first")
		bob.Do("POST", post.Path()+"/comments", "text", "x", "visibility", "me").Want(400)
		bob.Do("POST", post.Path()+"/comments", "text", "whisper @named", "visibility", "followers").Want(201)
		for viewer, want := range map[*testenv.Client]bool{ada: true, bob: true, fan: true, named: true, other: false, s.Client: false} {
			equal(t, viewer.Login+" sees it", bytes.Contains(viewer.Get(post.Path()+"/comments").Body, []byte("whisper")), want)
		}
		equal(t, "another commenter is told", bytes.Contains(other.Get("/notifications").Body, []byte("bob")), false)
	})
}

func TestACommentForFollowersDoesNotWidenWithItsPost(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada, bob, eve := s.Member("ada"), s.Member("bob"), s.Member("eve")
	bob.Subscribe("ada")
	eve.Subscribe("ada")
	post := ada.Upload(testenv.Picture(0), "visibility", "followers").Post()
	bob.Do("POST", post.Path()+"/comments", "text", "whisper", "visibility", "followers").Want(201)
	sees := func(viewer *testenv.Client) bool {
		return bytes.Contains(viewer.Get(post.Path()+"/comments").Body, []byte("whisper"))
	}
	equal(t, "another follower of the post's author sees it", sees(eve), true)
	ada.Do("PATCH", post.Path(), "visibility", "public").Want(200)
	equal(t, "a stranger sees it once the post is public", sees(s.Client), false)
	equal(t, "the post's author sees it", sees(ada), true)
}
