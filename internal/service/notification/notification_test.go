package notification_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// inbox spells a user's notifications, newest first.
func inbox(t *testing.T, site *apptest.Site, login blog.Login) string {
	var told []string
	for n, err := range site.Notifications.List(t.Context(), testenv.StoredUser(login), blog.PostID{}) {
		testenv.Check(t, err)
		told = append(told, string(n.From)+":"+string(n.Type))
	}
	unread, err := site.Notifications.Unread(t.Context(), testenv.StoredUser(login))
	testenv.Check(t, err)
	return fmt.Sprint(told, " ", unread, " unread")
}

func wantInbox(t *testing.T, site *apptest.Site, when string, login blog.Login, want string) {
	t.Helper()
	if got := inbox(t, site, login); got != want {
		t.Errorf("%s, %s has %s, want %s", when, login, got, want)
	}
}

func TestWhatIsToldTwiceIsShownOnceAndStaysRead(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, site *apptest.Site) {
		ada, bob := site.Member("ada"), site.Member("bob")
		post := ada.Publish("")
		bob.Like(post)
		ada.Like(post)
		wantInbox(t, site, "at first", "ada", "[bob:like] 1 unread")
		testenv.Check(t, site.Notifications.MarkRead(t.Context(), testenv.StoredUser("ada"), blog.PostID{}))
		bob.Like(post)
		testenv.Check(t, site.Upkeep.Repair(t.Context()))
		wantInbox(t, site, "after a retry and a repair", "ada", "[bob:like] 0 unread")
	})
}

func TestAMentionIsShownOnlyWhileItsPostIs(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, site *apptest.Site) {
		ada := site.Member("ada")
		site.Member("fan").Subscribe("ada")
		site.Member("bob")
		post := ada.Upload(testenv.Picture(0), "caption", "@bob @fan", "visibility", "me").Post()
		const none, mention = "[] 0 unread", "[ada:mention] 1 unread"
		for _, step := range [][3]string{{"me", none, none}, {"followers", mention, none}, {"unlisted", mention, mention}, {"me", none, none}} {
			ada.Do("PATCH", post.Path(), "visibility", step[0]).Want(http.StatusOK)
			wantInbox(t, site, "for "+step[0], "fan", step[1])
			wantInbox(t, site, "for "+step[0], "bob", step[2])
		}
	})
}

func TestAMuteHidesNotificationsUntilItIsLifted(t *testing.T) {
	site := apptest.Embedded(t, app.Options{})
	ada, bob := site.Member("ada"), site.Member("bob")
	bob.Subscribe("ada")
	ada.Do("PUT", "/mutes/bob").Want(http.StatusNoContent)
	wantInbox(t, site, "while muted", "ada", "[] 0 unread")
	ada.Do("DELETE", "/mutes/bob").Want(http.StatusNoContent)
	wantInbox(t, site, "afterwards", "ada", "[bob:subscribe] 1 unread")
}
