package mastodon_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
)

func TestAStatusKeepsItsAudienceWhenItsAccountGoesPublic(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	ada.lock()
	ids := map[string]string{}
	for i, asked := range []string{"public", "unlisted", "Private", ""} {
		posted := one(ada.post("/statuses", "media_ids[]", ada.upload(i).ID, "visibility", asked))
		wantEqual(t, asked+", while locked", posted.Visibility, "private")
		ids[asked] = posted.ID
	}
	ada.own.Do("PATCH", "/users/ada", "private", "false").Want(http.StatusOK)
	for asked, want := range map[string]string{"public": "public", "unlisted": "unlisted", "Private": "private", "": "private"} {
		wantEqual(t, asked+", once public", one(ada.Get(v1+"/statuses/"+ids[asked])).Visibility, want)
		wantEqual(t, asked+", for a stranger", s.Get(v1+"/statuses/"+ids[asked]).Status == http.StatusOK, want != "private")
	}
}

func TestACoverIsShownEditedAndNotAskedOfReplies(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.phone("ada"), s.phone("bob")
	cover := func(got thing) string {
		return fmt.Sprint(got.Sensitive, " ", got.Spoiler, " edited:", got.EditedAt != "")
	}
	status := one(ada.post("/statuses", "media_ids[]", ada.upload(0).ID, "spoiler_text", "Spiders"))
	path := v1 + "/statuses/" + status.ID
	wantEqual(t, "as posted", cover(one(bob.Get(path))), "true Spiders edited:false")
	wantEqual(t, "its source", one(ada.Get(path+"/source")).Spoiler, "Spiders")

	wantError(t, bob.post("/statuses", "status", "x", "in_reply_to_id", status.ID, "spoiler_text", "Other"), http.StatusUnprocessableEntity, "remove the warning")
	reply := one(bob.post("/statuses", "status", "x", "in_reply_to_id", status.ID, "spoiler_text", "re: Spiders", "visibility", "private"))
	wantEqual(t, "a reply for followers", reply.Visibility, "private")
	wantEqual(t, "its notification", list(ada.Get(v1 + "/notifications"))[0].Status.Visibility, "private")
	s.Get(v1 + "/statuses/" + reply.ID).Want(http.StatusNotFound)

	ada.Do("PUT", path, "spoiler_text", "", "sensitive", "false").Want(http.StatusOK)
	wantEqual(t, "as edited", cover(one(bob.Get(path))), "false  edited:true")
}
