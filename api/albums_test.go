package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func titlesOf(answer *testenv.Response) (titles []string) {
	var albums []struct{ Title string }
	answer.Want(200).Decode(&albums)
	for _, album := range albums {
		titles = append(titles, album.Title)
	}
	return titles
}

func wantCaptions(t *testing.T, answer *testenv.Response, want string) {
	t.Helper()
	if got := answer.Captions(); got != want {
		t.Errorf("the captions are %q, want %q", got, want)
	}
}

func TestASharedAlbumTakesEveryonesOwnPostsAndShowsEachWhatTheyMaySee(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, eve := s.Member("ada"), s.Member("bob"), s.Member("eve")
		adas, bobs := ada.Publish("adas"), bob.Publish("bobs")
		secret := bob.Upload(testenv.Picture(1), "caption", "secret", "visibility", "followers").Post()
		album := ada.Album("  Summer\n2025 ", adas, adas)
		ada.Album("Winter")
		bob.Do("PUT", album+bobs.Path()).WantProblem(403, "forbidden")
		ada.Do("PATCH", album, "shared", "true").Want(200)
		ada.Do("PUT", album+bobs.Path()).WantProblem(403, "forbidden")
		bob.Do("PUT", album+bobs.Path()).Want(204)
		bob.Do("PUT", album+secret.Path()).Want(204)
		eve.Subscribe("bob")

		wantCaptions(t, ada.Get(album+"/posts"), "bobs adas")
		wantCaptions(t, eve.Get(album+"/posts"), "secret bobs adas")
		wantCaptions(t, eve.Get(eve.Get(album+"/posts?limit=2").Link("next")), "adas")
		if got := titlesOf(s.Get(s.Get("/users/ADA/albums?limit=1").Link("next"))); !slices.Equal(got, []string{"Summer 2025"}) {
			t.Errorf("the second page has %q", got)
		}

		eve.Do("DELETE", album+bobs.Path()).WantProblem(403, "forbidden")
		ada.Do("PUT", "/blocks/bob").Want(204)
		wantCaptions(t, eve.Get(album+"/posts"), "adas")
		bob.Do("DELETE", album+bobs.Path()).Want(204)
		ada.Do("DELETE", "/blocks/bob").Want(204)
		wantCaptions(t, eve.Get(album+"/posts"), "secret adas")
		ada.Do("DELETE", album).Want(204)
		ada.Get(album).WantProblem(404, "not_found")
		wantCaptions(t, ada.Get("/users/ada/posts"), "adas")
	})
}

func TestAnAlbumNeedsATitleThatFits(t *testing.T) {
	ada := serve(t, app.Options{}).Member("ada")
	for _, title := range []string{"", " \u200b", strings.Repeat("é", 201)} {
		ada.Do("POST", "/albums", "title", title).WantProblem(400, "invalid_parameter")
	}
}
