package app_test

import (
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// appStatus has the addresses in a status.
type appStatus struct {
	Account  struct{ Avatar string }
	Pictures []struct{ URL string } `json:"media_attachments"`
}

func newestInApp(t *testing.T, phone *testenv.Client) appStatus {
	var statuses []appStatus
	do(t, phone, "GET /api/v1/timelines/home").Decode(&statuses)
	return statuses[0]
}

func TestASignedAddressEndsWithItsHoldersAccess(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada, boss, phoneApp := s.Member("ada"), s.Admin("boss"), s.RegisterApp("Phone")
	post, anyone := ada.Publish(""), s.At("")
	holders := map[string]*testenv.Client{"boss": boss}
	for _, login := range []string{"kept", "blocked", "removed", "suspended", "deleted"} {
		holders[login] = s.Member(login)
	}
	for _, holder := range holders {
		holder.Subscribe("ada")
	}
	do(t, ada, "PATCH /users/ada?private=true")

	addresses := map[string][]string{}
	for login, holder := range holders {
		addresses[login] = []string{
			newestInApp(t, holder.Connect(phoneApp, "read")).Pictures[0].URL,
			s.URL + holder.Get(post.Path() + "?images=signed").Post().Images[0].ThumbnailURL,
		}
		for _, address := range addresses[login] {
			equal(t, "who may keep it", anyone.Get(address).Want(http.StatusOK).Header.Get("Cache-Control"), "private, no-cache")
		}
	}

	do(t, ada, "PUT /blocks/blocked")
	do(t, ada, "DELETE /users/ada/followers/removed")
	do(t, ada, "DELETE /users/ada/followers/boss")
	do(t, boss, "PUT /users/suspended/suspension")
	do(t, boss, "DELETE /users/deleted")
	for login, want := range map[string][2]int{
		"kept": {200, 200}, "blocked": {404, 404}, "removed": {404, 404}, "suspended": {404, 404}, "deleted": {404, 404},
		"boss": {404, 200}, // An app never acts as an admin.
	} {
		for i, address := range addresses[login] {
			equal(t, login+"'s "+address, anyone.Get(address).Status, want[i])
		}
	}
}

func TestASignedAvatarEndsWithItsHoldersMembership(t *testing.T) {
	s := apptest.Embedded(t, app.Options{MembersOnly: true})
	ada, bob, cy, phoneApp := s.Admin("ada"), s.Member("bob"), s.Member("cy"), s.RegisterApp("Phone")
	ada.Publish("")
	ada.SetAvatar(testenv.Picture(1))
	bob.Subscribe("ada")
	cy.Subscribe("ada")
	bobs, cys := newestInApp(t, bob.Connect(phoneApp, "read")).Account.Avatar, newestInApp(t, cy.Connect(phoneApp, "read")).Account.Avatar

	s.At("").Get(bobs).Want(http.StatusOK)
	do(t, ada, "PUT /users/bob/suspension")
	s.At("").Get(bobs).Want(http.StatusNotFound)
	s.At("").Get(cys).Want(http.StatusOK)
}
