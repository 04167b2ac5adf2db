package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// walk follows a list's links to its end, and returns an attribute of the elements of a class, and the number of pages.
func walk(t *testing.T, caller *testenv.Client, path, class, attribute string) (values string, pages int) {
	var all []string
	for query := ""; pages == 0 || query != ""; pages++ {
		if query != "" {
			path, _, _ = strings.Cut(path, "?")
		}
		page := open(t, caller, path+query)
		all, query = append(all, page.attributes("class", class, attribute)), page.attributes("rel", "next", "href")
	}
	return strings.Join(all, "|"), pages
}

func TestListsPageThroughEverythingOnce(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Gateway: true})
	ada := s.SignUp("ada")
	ada.Subscribe("ada")
	var ids, posts, people []string
	for i := range 25 {
		post, follower := ada.Publish("sea"), s.SignUp(fmt.Sprintf("é%02d", i))
		follower.Subscribe("ada")
		ids, posts = slices.Insert(ids, 0, post.ID), slices.Insert(posts, 0, pageOf(post))
		people = append(people, fmt.Sprintf("/@%%C3%%A9%02d", i))
	}
	for _, test := range []struct {
		path, class, attribute string
		want                   []string
		pages                  int
	}{
		{"/", "post", "id", ids, 3},
		{"/app/everyone", "post", "id", ids, 3},
		{"/@ada?q=sea", "tile", "href", posts, 2},
		{"/@ada", "tile", "href", posts, 2},
		{"/app/people", "name", "href", append([]string{"/@ada"}, people...), 2},
		{"/app/people/ada/followers", "name", "href", people, 2},
		{"/app/people/é03/subscriptions", "name", "href", []string{"/@ada"}, 1},
		{"/app/people/ada/subscriptions", "name", "href", nil, 1},
	} {
		got, pages := walk(t, ada, test.path, test.class, test.attribute)
		wantEqual(t, test.path, fmt.Sprint(pages, " pages: ", got), fmt.Sprint(test.pages, " pages: ", strings.Join(test.want, "|")))
	}

	var newer []string
	ada.Get("/app/newer?after=" + ids[2]).Want(http.StatusOK).Decode(&newer)
	wantEqual(t, "the newer posts", strings.Join(newer, " "), ids[0]+" "+ids[1])
	wantRefusal(t, ada.Get("/?before=yesterday"), 400, `Before must be a post's id, or a date that starts with the year, like 2026-01-31, not "yesterday".`)
}
