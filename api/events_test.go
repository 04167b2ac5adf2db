package api_test

import (
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
)

func TestEventsFollowSubscriptionsAndEndWithTheToken(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob, cy := running.SignUp("ada"), running.SignUp("bob"), running.SignUp("cy")
	ada.Subscribe("bob")
	bob.Publish("not replayed")
	events := ada.Events()
	event := func(login, id string) string {
		return "event: post\ndata: {\"login\":\"" + login + "\",\"id\":\"" + id + "\"}"
	}

	cy.Publish("not followed")
	first := bob.Publish("")
	bob.Do("PATCH", first.Path(), "caption", "an edit is no new post").Want(http.StatusOK)
	equal(t, "event", events.Next(), event("bob", first.ID))

	ada.Subscribe("cy")
	ada.Do("POST", "/unsubscribe", "username", "bob").Want(http.StatusOK)
	ada.Do("PATCH", "/users/ada", "bio", "still signed in").Want(http.StatusOK)
	bob.Publish("not followed now")
	second := cy.Publish("")
	equal(t, "event", events.Next(), event("cy", second.ID))

	ada.Do("POST", "/logout").Want(http.StatusNoContent)
	equal(t, "after signing out", events.Next(), "")
}
