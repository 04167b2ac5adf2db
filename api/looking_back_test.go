package api_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/testenv"
)

func postAt(caller *testenv.Client, caption, at string, pairs ...string) testenv.Post {
	return caller.Upload(testenv.Picture(1), append(pairs, "caption", caption, "posted_at", at)...).Post()
}

func TestBeforeTakesADateOnEveryList(t *testing.T) {
	ada := serve(t, app.Options{}).Member("ada")
	ada.Subscribe("ada")
	album := ada.Album("All", postAt(ada, "#a", "2025-08-31T23:59:59Z"), postAt(ada, "#a!", "2025-09-01T00:00:00Z"))
	for _, list := range []string{"/feed", "/users/ada/posts", "/everyone", "/tags/a", album + "/posts"} {
		for before, want := range map[string]string{
			"2025-09-01": "#a", "2025/9/1": "#a", " 2025-09 ": "#a", "2025-09-01T02:00:00+02:00": "#a", "2025-09-01 00:00:01": "#a! #a", "0001-01-02": "", "9999-12-31": "#a! #a",
		} {
			wantCaptions(t, ada.Get(list+"?before="+url.QueryEscape(before)), want)
		}
		if detail := ada.Get(list+"?before=01.09.2025").WantProblem(400, "invalid_parameter"); !strings.Contains(detail, "starts with the year") {
			t.Errorf("an ambiguous date gives %q", detail)
		}
	}
}

func TestAFeedIsSearchedWithBoundedWorkAndACursorToGoOn(t *testing.T) {
	s := serve(t, app.Options{})
	ada, bob := s.Member("ada"), s.Member("bob")
	ada.Subscribe("bob")
	oldest := postAt(bob, "Ana's BIRTHDAY", "2020-01-01", "alt", "a piñata")
	postAt(bob, "birthday piñata", "2020-01-02", "visibility", "me")
	for i := range home.MostSearched {
		post, files := testenv.StoredPost("bob", blog.NewPostID(time.Date(2021, 1, 1, 0, i, 0, 0, time.UTC)), "birthday", []byte("x"))
		testenv.Check(t, s.Posts.Restore(t.Context(), post, files))
	}
	bob.Publish("pinata birthday")
	bob.Publish("nothing")

	first := ada.Get("/feed?images=links&q=Pinata+birthday")
	wantCaptions(t, first, "pinata birthday")
	second := ada.Get(first.Link("next"))
	if wantCaptions(t, second, "Ana's BIRTHDAY"); second.Link("next") != "" {
		t.Errorf("the search goes on at %s", second.Link("next"))
	}
	newer := ada.Get("/feed?images=links&q=pinata&after=" + oldest.ID)
	wantCaptions(t, newer, "")
	wantCaptions(t, ada.Get(newer.Link("prev")), "pinata birthday")
	ada.Get("/feed?q=a&page_number=1").WantProblem(400, "invalid_parameter")
}

func TestMemoriesAreOfTheSameDayInTheReadersZone(t *testing.T) {
	ada := serve(t, app.Options{}).Member("ada")
	for caption, at := range map[string]string{
		"1987": "1987-08-14T10:00:00Z", "eve": "2023-08-13T23:00:00Z", "2024": "2024-08-14T12:00:00Z", "late": "2024-08-15T03:00:00Z", "today": "2025-08-14T01:00:00Z",
		"leap": "2020-02-29T12:00:00Z", "march": "2023-03-01T12:00:00Z",
	} {
		postAt(ada, caption, at)
	}
	for day, want := range map[string]string{"2025-08-14": "2024 1987", "2025-08-14T12:00:00-08:00": "late 2024 1987", "2024-02-29": "leap"} {
		wantCaptions(t, ada.Get("/memories?day="+day), want)
	}
}

func TestTheArchiveHasWhatEveryMemberSeesByYear(t *testing.T) {
	s := serve(t, app.Options{MembersOnly: true, SiteName: "Us"})
	boss, ada, shy := s.Admin("boss"), s.Member("ada"), s.Member("shy")
	shy.Do("PATCH", "/users/shy", "private", "true").Want(200)
	summer := postAt(ada, "<b>summer</b>", "2024-07-01")
	postAt(ada, "winter", "2025-01-01", "visibility", "unlisted")
	postAt(ada, "hidden", "2024-07-02", "visibility", "followers")
	postAt(shy, "hidden", "2023-07-02")
	shy.Comment(summer, "lovely")
	shy.Do("POST", summer.Path()+"/comments", "text", "hidden", "visibility", "followers").Want(201)

	data := boss.With("Accept-Language", "de").Get("/archive").Want(200).Body
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testenv.Check(t, err)
	var pages []byte
	for _, name := range []string{"index.html", "2024/index.html", "2025/index.html"} {
		page, err := fs.ReadFile(archive, name)
		testenv.Check(t, err)
		for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllSubmatch(page, -1) {
			_, err := fs.Stat(archive, path.Join(path.Dir(name), string(link[1])))
			testenv.Check(t, err)
		}
		pages = append(pages, page...)
	}
	for text, want := range map[string]bool{"&lt;b&gt;summer": true, "winter": true, "lovely": true, "1. Juli 2024": true, "1 Beitrag": true, "hidden": false, "2023/": false} {
		if bytes.Contains(pages, []byte(text)) != want {
			t.Errorf("the pages have %q: %t", text, !want)
		}
	}
	if len(archive.File) != 5 {
		t.Errorf("it has %d files, want three pages and two pictures", len(archive.File))
	}
}
