package app_test

import (
	"fmt"
	"net/url"
	"regexp"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
)

func TestSearchIgnoresAccents(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	boss := s.Admin("boss")
	for login, name := range map[string]string{"jm": "José Müller", "maría": "", "sk": "Søren Łukasz", "pi": "Пётр", "plain": "Zoe", "hi": "किरण"} {
		do(t, s.Member(login), "PATCH /users/"+url.PathEscape(login), "display_name", name)
	}
	for q, want := range map[string]string{
		"jose": "jm", "JOSÉ muller": "jm", "jose\u0301": "jm", "maria": "maría", "soren lukasz": "sk", "петр": "pi", "zoë": "plain", "कि": "hi", "कु": "",
	} {
		var found struct{ Users []struct{ Login string } }
		do(t, boss, "GET /search?q="+url.QueryEscape(q)).Decode(&found)
		if got := fmt.Sprint(found.Users); got != "[{"+want+"}]" && (want != "" || got != "[]") {
			t.Errorf("%q finds %s, want %q", q, got, want)
		}
	}
	equal(t, "the admin's search finds him", holds(do(t, boss, "GET /app/admin/members?q=muller"), "@jm"), true)

	boss.Publish("Crème brûlée #café")
	equal(t, "a search of posts", boss.Get("/users/boss/posts?q=creme+BRULEE").Captions(), "Crème brûlée #café")
	equal(t, "a tag is found as it is spelled", holds(do(t, boss, "GET /search?q=caf%C3%A9"), `"tags":["café"]`), true)
}

func TestATagsLinkLeadsToItsPostsUnderItsOwnSpelling(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada := s.Member("ada")
		for _, typed := range []string{"#Straße", "#οδός", "#ᏣᎳᎩ", "#ꮳꮃꭹ", "#Işık"} {
			post := ada.Publish(typed)
			link := regexp.MustCompile(`href="(/app/tags/.*?)"`).FindSubmatch(do(t, ada, "GET /@ada/"+post.ID).Body)[1]
			page := do(t, ada, "GET "+string(link))
			equal(t, typed+" has its post", holds(page, post.ID), true)
			equal(t, typed+" is the heading", holds(page, "<h1><bdi>"+typed+"</bdi>"), true)
			equal(t, typed+" is found so", holds(do(t, ada, "GET /app/search?q="+url.QueryEscape(typed[1:])), typed), true)
		}
	})
}
