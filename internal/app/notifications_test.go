package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// inboxOf gives the badge and then the notifications, newest first.
func inboxOf(caller *testenv.Client) string {
	var badge struct{ Count int }
	var notifications []struct{ Type, Login string }
	caller.Get("/api/v1/notifications/unread_count").Want(http.StatusOK).Decode(&badge)
	caller.Get("/notifications").Want(http.StatusOK).Decode(&notifications)
	inbox := []string{fmt.Sprint(badge.Count, " unread:")}
	for _, n := range notifications {
		inbox = append(inbox, n.Login+"'s "+n.Type)
	}
	return strings.Join(inbox, " ")
}

func TestADismissedNotificationStaysAway(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob := s.Member("ada"), s.Member("bob")
		post := ada.Publish("")
		bob.Like(post)
		bob.Comment(post, "hello")
		bob.Publish("with @ada")
		var shown []struct{ ID string }
		do(t, ada, "GET /api/v1/notifications").Decode(&shown)
		for _, n := range shown {
			do(t, ada, "POST /api/v1/notifications/"+n.ID+"/dismiss")
		}

		for range 2 {
			do(t, bob, "DELETE "+post.Path()+"/like")
			bob.Like(post)
			testenv.Check(t, s.Upkeep.Repair(t.Context()))
		}
		equal(t, "dismissed", len(shown), 3)
		equal(t, "her inbox", inboxOf(ada), "0 unread:")
	})
}

// lateStore runs a function just before it stores a notification.
type lateStore struct {
	store.Store
	before func(blog.Notification)
}

func (l *lateStore) AddNotification(ctx context.Context, n blog.Notification) (blog.PostID, error) {
	l.before(n)
	return l.Store.AddNotification(ctx, n)
}

func TestAReactionThatRacesADeletionLeavesNoBadge(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		late := &lateStore{Store: database}
		s := apptest.Serve(t, apptest.Alone(late), app.Options{})
		ada, bob := s.Member("ada"), s.Member("bob")
		late.before = func(n blog.Notification) {
			path := "/posts/ada/" + n.Post.ID.String()
			if !n.Comment.IsZero() {
				path += "/comments/" + n.Comment.String()
			}
			equal(t, "the deletion", ada.Do(http.MethodDelete, path).Status, http.StatusNoContent)
		}

		bob.Like(ada.Publish(""))
		equal(t, "after the post's deletion", inboxOf(ada), "0 unread:")
		bob.Comment(ada.Publish(""), "hello")
		equal(t, "after the comment's deletion", inboxOf(ada), "0 unread:")
	})
}

func TestAFloodFromAMutedPersonHidesNobodyElsesNotification(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, cy, dee := s.Member("ada"), s.Member("cy"), s.Member("dee")
		s.Member("pest")
		do(t, ada, "PUT /mutes/pest")
		dee.Subscribe("ada")
		for _, err := range testenv.Concurrently(5, func(int) error {
			for range 101 {
				id := blog.NewPostID(time.Now())
				n := blog.Notification{ID: id, To: "ada", From: "pest", Type: blog.MentionNotification, Post: blog.PostRef{Author: "pest", ID: id}}
				if _, err := s.Store.AddNotification(t.Context(), n); err != nil {
					return err
				}
			}
			return nil
		}) {
			testenv.Check(t, err)
		}
		cy.Subscribe("ada")
		equal(t, "her inbox", inboxOf(ada), "2 unread: cy's subscribe dee's subscribe")
	})
}

func TestRequestsAreNewsWhileTheyStandAndApprovalIsTold(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		owner, asker := s.Member("owner"), s.Member("asker")
		do(t, owner, "PATCH /users/owner?private=true")
		const ask, leave, asked = "POST /subscribe?username=owner", "POST /unsubscribe?username=owner", " unread: asker's request"
		for i, step := range []struct {
			by                      *testenv.Client
			request, owners, askers string
		}{
			{asker, ask, "1" + asked, "0 unread:"},
			{asker, leave, "0 unread:", "0 unread:"},
			{asker, ask, "1" + asked, "0 unread:"},
			{owner, "POST /notifications/read", "0" + asked, "0 unread:"},
			{asker, ask, "0" + asked, "0 unread:"},
			{owner, "DELETE /requests/asker", "0 unread:", "0 unread:"},
			{asker, ask, "1" + asked, "0 unread:"},
			// Apps have no notification for an approval, so their badge leaves it out.
			{owner, "POST /requests/asker", "1" + asked, "0 unread: owner's approval"},
			{owner, "POST /notifications/read", "0" + asked, "0 unread: owner's approval"},
			{asker, leave, "0" + asked, "0 unread: owner's approval"},
			{asker, ask, "1" + asked, "0 unread: owner's approval"},
		} {
			do(t, step.by, step.request)
			equal(t, fmt.Sprint("the owner's after step ", i), inboxOf(owner), step.owners)
			equal(t, fmt.Sprint("the asker's after step ", i), inboxOf(asker), step.askers)
		}

		do(t, asker, "POST /notifications/read")
		do(t, owner, "PATCH /users/owner?private=false")
		equal(t, "the pages' badge after a second approval", string(do(t, asker, "GET /app/unread").Body), `"1"`+"\n")
		equal(t, "the page tells of it", holds(do(t, asker, "GET /app/notifications"), "approved your request"), true)
	})
}

func TestACommentIsToldToThoseWhoWroteBeforeIt(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, cy := s.Member("ada"), s.Member("bob"), s.Member("cy")
		post := ada.Publish("")
		bob.Comment(post, "Where is this?")
		answer := ada.Comment(post, "At the harbour")
		cy.Comment(post, "I was there, @bob")
		testenv.Check(t, s.Upkeep.Repair(t.Context()))

		equal(t, "the author's", inboxOf(ada), "2 unread: cy's comment bob's comment")
		equal(t, "the first writer's", inboxOf(bob), "2 unread: cy's mention ada's reply")
		equal(t, "the last writer's", inboxOf(cy), "0 unread:")
		equal(t, "an app shows it", holds(do(t, bob, "GET /api/v1/notifications?types[]=mention"), "At the harbour"), true)

		do(t, ada, "DELETE "+post.Path()+"/comments/"+answer)
		equal(t, "after its deletion", inboxOf(bob), "1 unread: cy's mention")
	})
}

func TestAMentionThatIsEditedAwayIsNotShown(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob := s.Member("ada"), s.Member("bob")
		post := ada.Publish("with @Bob")
		equal(t, "at first", inboxOf(bob), "1 unread: ada's mention")
		do(t, ada, "PATCH "+post.Path(), "caption", "alone")
		equal(t, "after the edit", inboxOf(bob), "0 unread:")
	})
}

func TestAMentionNamesWhomItsWriterMeant(t *testing.T) {
	s := apptest.Embedded(t, app.Options{PublicURL: &url.URL{Scheme: "https", Host: "photos.example.org"}})
	ada, members := s.Member("ada"), map[string]*testenv.Client{}
	for _, login := range []string{"bob", "jr", "jr."} {
		members[login] = s.Member(login)
	}
	for text, want := range map[string]string{
		"Thanks @bob.":                    "bob",
		"@jr thanks":                      "jr",
		"@jr. thanks":                     "jr.",
		"Thanks @JR..":                    "jr.",
		"With @bob@photos.example.org at": "bob",
		"With @Bob@Photos.Example.ORG.":   "bob",
		"@jr.@photos.example.org":         "jr.",
		"With @bob@social.example":        "",
		"@bob@photos.example.org.uk":      "",
	} {
		post := ada.Publish(text)
		var told []string
		for login, member := range members {
			if inboxOf(member) != "0 unread:" {
				told = append(told, login)
			}
		}
		equal(t, "told of "+text, strings.Join(told, " "), want)

		var statuses []struct{ Mentions []struct{ Acct string } }
		do(t, ada, "GET /api/v1/timelines/home").Decode(&statuses)
		page := do(t, ada, "GET /@ada/"+post.ID)
		for login := range members {
			equal(t, text+" links "+login, holds(page, `href="/@`+login+`"`), login == want)
			equal(t, text+" lists "+login+" for apps", fmt.Sprint(statuses[0].Mentions) == "[{"+login+"}]", login == want)
		}
		do(t, ada, "DELETE "+post.Path())
	}
}
