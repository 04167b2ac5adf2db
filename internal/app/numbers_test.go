package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// reactionsOn gives a post's numbers, each before the list that it counts.
func reactionsOn(viewer *testenv.Client, post testenv.Post) string {
	var numbers struct{ Likes, Comments int }
	viewer.Get(post.Path() + "?expand=reactions").Want(http.StatusOK).Decode(&numbers)
	return fmt.Sprintf("%d [%s], %d [%s]", numbers.Likes, viewer.Get(post.Path()+"/likes").Logins(), numbers.Comments, viewer.Get(post.Path()+"/comments").Logins())
}

// peopleOf gives a profile's followers and subscriptions in the same way.
func peopleOf(viewer *testenv.Client, login string) string {
	var numbers struct{ Followers, Subscriptions int }
	profile := "/users/" + login
	viewer.Get(profile).Want(http.StatusOK).Decode(&numbers)
	return fmt.Sprintf("%d [%s], %d [%s]", numbers.Followers, viewer.Get(profile+"/followers").Logins(), numbers.Subscriptions, viewer.Get(profile+"/subscriptions").Logins())
}

func TestABlockHidesWhatEachLeftOnTheOthersPostsFromEveryone(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, cy, boss := s.Member("ada"), s.Member("bob"), s.Member("cy"), s.Admin("boss")
		post := ada.Publish("")
		bob.Like(post)
		cy.Like(post)
		bob.Comment(post, "rude, @cy")
		cy.Comment(post, "kind")

		for blocker, block := range map[*testenv.Client]string{ada: "/blocks/bob", bob: "/blocks/ada"} {
			do(t, blocker, "PUT "+block)
			for _, viewer := range []*testenv.Client{s.Client, ada, cy, boss} {
				equal(t, "for "+viewer.Login+" after "+block, reactionsOn(viewer, post), "1 [cy], 1 [cy]")
			}
			equal(t, "whom it mentions", inboxOf(cy), "0 unread:")

			do(t, blocker, "DELETE "+block)
			equal(t, "after it is lifted", reactionsOn(ada, post), "2 [bob cy], 2 [bob cy]")
		}
	})
}

func TestASuspendedAccountIsInNoNumber(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, cy, boss := s.Member("ada"), s.Member("bob"), s.Member("cy"), s.Admin("boss")
		post := ada.Publish("")
		bob.Like(post)
		bob.Comment(post, "spam")
		bob.Subscribe("ada")
		ada.Subscribe("bob")
		equal(t, "people at first", peopleOf(cy, "ada"), "1 [bob], 1 [bob]")

		do(t, boss, "PUT /users/bob/suspension")
		equal(t, "reactions", reactionsOn(cy, post), "0 [], 0 []")
		equal(t, "people", peopleOf(cy, "ada"), "0 [], 0 []")
		equal(t, "her own list, which she may want to tidy", ada.Get("/users/ada/subscriptions").Logins(), "bob")

		cy.Like(post)
		cy.Subscribe("ada")
		testenv.Check(t, s.Upkeep.Repair(t.Context()))
		equal(t, "reactions counted again", reactionsOn(cy, post), "1 [cy], 0 []")
		equal(t, "people counted again", peopleOf(cy, "ada"), "1 [cy], 0 []")

		do(t, boss, "DELETE /users/bob/suspension")
		equal(t, "reactions once reinstated", reactionsOn(cy, post), "2 [bob cy], 1 [bob]")
		equal(t, "people once reinstated", peopleOf(cy, "ada"), "2 [bob cy], 1 [bob]")
	})
}

func TestNobodyIsTheirOwnFollowerThoughTheirPostsAreInTheirFeed(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		do(t, s.Client, "POST /app/sign-up", "login", "ada", "password", testenv.Password)
		ada := s.SignIn("ada")
		ada.Publish("mine")

		equal(t, "her people", peopleOf(ada, "ada"), "0 [], 0 []")
		var profile struct{ Relation map[string]bool }
		ada.Get("/users/ada").Decode(&profile)
		equal(t, "whether she follows herself", profile.Relation["subscribed"] || profile.Relation["follows_you"], false)
		equal(t, "her feed", ada.Get("/feed").Captions(), "mine")
	})
}
