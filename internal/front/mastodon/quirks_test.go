package mastodon_test

import (
	"bytes"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/testenv"
)

func TestTheInstanceHasWhatAppsReadUnasked(t *testing.T) {
	s := newSite(t, app.Options{MembersOnly: true})
	for _, version := range []string{v1, "/api/v2"} {
		var instance struct {
			Configuration struct{ Polls map[string]int }
		}
		s.Get(version + "/instance").Want(http.StatusOK).Decode(&instance)
		wantEqual(t, "the shortest poll", instance.Configuration.Polls["min_expiration"], 300)
		wantEqual(t, "the longest poll", instance.Configuration.Polls["max_expiration"], 604800)
	}
	if about := one(s.Get(v1 + "/instance/extended_description")); !strings.HasPrefix(about.Content, "<p>A place") {
		t.Errorf("the description is %q", about.Content)
	}
}

func TestARelationshipOffersNoNote(t *testing.T) {
	s := newSite(t, app.Options{})
	answer := s.phone("ada").post("/accounts/" + s.phone("bob").id + "/follow").Want(http.StatusOK)
	wantEqual(t, "it has a note", bytes.Contains(answer.Body, []byte(`"note"`)), false)
}

func TestAPicturesAddressEndsInANameOfItsOwn(t *testing.T) {
	s := newSite(t, app.Options{MembersOnly: true})
	ada := s.phone("ada")
	pair := one(ada.post("/statuses", "media_ids[]", ada.upload(1).ID, "media_ids[]", ada.upload(2).ID))
	names := map[string]bool{}
	for seed, picture := range []thing{ada.publish("").Pictures[0], pair.Pictures[0], pair.Pictures[1], ada.upload(3)} {
		address, err := url.Parse(picture.URL)
		testenv.Check(t, err)
		name := path.Base(address.Path)
		if path.Ext(name) != ".png" || names[name] {
			t.Errorf("%s is named %s", picture.URL, name)
		}
		names[name] = true
		wantEqual(t, "it is the picture", bytes.Equal(s.fetch(picture.URL).Want(http.StatusOK).Body, testenv.Picture(seed)), true)
		s.fetch(strings.Replace(picture.URL, ".png", ".html", 1)).Want(http.StatusNotFound)
	}
}

func TestATagsLinkServesAppsProgramsAndBrowsers(t *testing.T) {
	s := newSite(t, app.Options{MembersOnly: true})
	ada := s.phone("ada")
	status := ada.publish("#sea")
	wantEqual(t, "the tag's address", status.Tags[0].URL, s.URL+"/tags/sea")
	wantEqual(t, "the text links it", strings.Contains(status.Content, `href="`+s.URL+`/tags/sea"`), true)
	wantEqual(t, "a program's answer", ada.own.Get("/tags/sea").Captions(), "#sea")

	browser := s.With("Accept", "text/html,application/xhtml+xml")
	wantEqual(t, "a stranger's browser", browser.Get("/tags/sea").Want(http.StatusSeeOther).Header.Get("Location"), "/app/sign-in?next=%2Ftags%2Fsea")
	browser = browser.With("Cookie", "img2web_session="+strings.TrimPrefix(ada.own.Header.Get("Authorization"), "Bearer "))
	wantEqual(t, "a member's browser", browser.Get("/tags/sea").Want(http.StatusSeeOther).Header.Get("Location"), "/app/tags/sea")
}

func TestACommentsContextHasTheCommentsAfterIt(t *testing.T) {
	ada := newSite(t, app.Options{}).phone("ada")
	post := ada.publish("post")
	var comments []thing
	for _, text := range []string{"first", "second", "third", "fourth"} {
		comments = append(comments, one(ada.post("/statuses", "status", text, "in_reply_to_id", post.ID)))
	}
	var around struct{ Ancestors, Descendants []thing }
	ada.Get(v1 + "/statuses/" + comments[1].ID + "/context").Want(http.StatusOK).Decode(&around)
	wantEqual(t, "its ancestors", joined(around.Ancestors, firstWord), "post")
	wantEqual(t, "its descendants", joined(around.Descendants, firstWord), "third fourth")
}
