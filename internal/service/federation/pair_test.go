package federation_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestTwoSitesShareAPostsWholeLife(t *testing.T) {
	t.Parallel()
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		here, there := apptest.FederatedOn(t, database, app.Options{TrashTime: time.Hour}), apptest.Federated(t, app.Options{TrashTime: time.Hour})
		for _, way := range []struct {
			from, to       *apptest.Node
			author, reader string
		}{{here, there, "мария", "bob"}, {there, here, "ada", "cy"}} {
			passAPost(t, way.from, way.to, way.from.Member(way.author), way.to.Member(way.reader))
		}
	})
}

func passAPost(t *testing.T, from, to *apptest.Node, author, reader *testenv.Client) {
	settle, feed := func() { apptest.Settle(from, to) }, func() string { return reader.Get("/feed").Captions() }
	var own struct{ Address string }
	author.Get("/move").Want(200).Decode(&own)
	remoteReader, profile := reader.Login+"@"+to.Host, "/users/"+url.PathEscape(author.Login)
	author.Upload(testenv.Picture(1), "caption", "earlier", "posted_at", "2020-01-02T03:04:05Z").Post()

	reader.Do("POST", "/subscribe", "username", " @"+strings.ToUpper(own.Address)).Want(202)
	settle()
	same(t, "the followers", author.Get(profile+"/followers").Logins(), remoteReader)
	same(t, "what following fetched", feed(), "earlier")
	same(t, "the site's own people", strings.Contains(reader.Get("/users").Logins(), "@"), false)

	post := author.Upload(testenv.Noise(2, 64, 48), "caption", "Low <tide> #sea", "alt", "A boat", "warning", "mud").Post()
	settle()
	copied := reader.Get("/feed").Posts()[0]
	image := copied.Images[0]
	same(t, "the copy", []any{copied.Login, copied.Caption, copied.Warning, image.Alt, image.Width}, []any{own.Address, "Low <tide> #sea", "mud", "A boat", 64})
	same(t, "its picture", reader.Get(image.URL).Want(200).Body, author.Get(post.Images[0].URL).Want(200).Body)
	same(t, "its inline picture", copied.Inline, reader.Get(image.URL).Body)
	reader.Get(image.ThumbnailURL).Want(200)
	same(t, "Everyone or its tag has it", strings.Contains(reader.Get("/everyone").Captions()+reader.Get("/tags/sea").Captions(), "Low"), false)

	author.Do("PATCH", post.Path(), "caption", "High tide", "alt", "A ship").Want(200)
	reader.Like(copied)
	comment := reader.Comment(copied, "Nice, @"+own.Address)
	reader.Do("PUT", copied.Path()+"/repost").Want(204)
	settle()
	author.Comment(post, "Thanks")
	settle()
	same(t, "the edit", feed()+", "+reader.Get(copied.Path()).Post().Images[0].Alt, "High tide earlier, A ship")
	same(t, "who reacted", author.Get(post.Path()+"/likes").Logins()+" "+author.Get(post.Path()+"/reposts").Logins(), remoteReader+" "+remoteReader)
	same(t, "the thread", comments(author, post), []string{remoteReader + ": Nice, @" + author.Login + "@" + from.Host, author.Login + ": Thanks"})
	same(t, "the copy's thread", comments(reader, copied)[1:], []string{own.Address + ": Thanks"})
	same(t, "the author's notifications", slices.Sorted(strings.FieldsSeq(notices(author))), []string{"comment", "like", "repost", "subscribe"})

	for _, reaction := range []string{"/like", "/repost", "/comments/" + comment} {
		reader.Do("DELETE", copied.Path()+reaction).Want(204)
	}
	author.Do("PATCH", profile, "display_name", "Anew").Want(200)
	author.SetAvatar(testenv.Picture(3))
	settle()
	same(t, "what is left", author.Get(post.Path()+"/likes").Logins()+author.Get(post.Path()+"/reposts").Logins()+comments(author, post)[0], author.Login+": Thanks")
	seen := reader.Get("/users/" + own.Address).Object()
	same(t, "the name", seen.Text("display_name"), "Anew")
	reader.Get(seen.Text("avatar_url")).Want(200)

	author.Do("DELETE", post.Path()).Want(204)
	settle()
	same(t, "after the trash", feed(), "earlier")
	author.Do("POST", "/trash/"+post.ID+"/restore").Want(204)
	narrow := author.Upload(testenv.Picture(4), "caption", "narrow", "visibility", "followers").Post()
	settle()
	same(t, "brought back", slices.Sorted(strings.FieldsSeq(feed())), []string{"High", "earlier", "narrow", "tide"})
	for _, copied := range reader.Get("/feed").Posts() {
		if copied.Caption == "narrow" {
			to.Get(copied.Path()).Want(404)
			reader.Comment(copied, "Between us")
		}
	}
	settle()
	same(t, "a reply to a post for followers", comments(author, narrow), []string{remoteReader + ": Between us"})

	reader.Do("POST", "/unsubscribe", "username", own.Address).Want(200)
	settle()
	same(t, "the followers in the end", author.Get(profile+"/followers").Logins(), "")
	reader.Do("POST", "/subscribe", "username", own.Address).Want(202)
	settle()
	same(t, "the posts after following again", len(reader.Get("/feed").Posts()), 3)

	author.Do("DELETE", profile).Want(204)
	settle()
	same(t, "after the account's deletion", feed(), "")
	reader.Get("/users/" + own.Address).Want(404)
	from.Fetch(from.ActorID(blog.Login(author.Login))).Want(404)
}

func TestFollowersMoveOnceBothAccountsAgree(t *testing.T) {
	t.Parallel()
	old, next := apptest.Federated(t, app.Options{}), apptest.Federated(t, app.Options{})
	leaving, arriving, near, far := old.Member("ada"), next.Member("ada"), old.Member("near"), next.Member("far")
	near.Subscribe("ada")
	far.Do("POST", "/subscribe", "username", "ada@"+old.Host).Want(202)
	apptest.Settle(old, next)

	if refusal := leaving.Do("POST", "/move", "to", "ada@"+next.Host).WantProblem(403, "forbidden"); !strings.Contains(refusal, "alias") {
		t.Errorf("a move that nobody expects: %s", refusal)
	}
	leaving.Do("POST", "/move", "to", "nobody@"+next.Host).WantProblem(434, "unknown_login")
	arriving.Do("PUT", "/move", "from", "@ada@"+old.Host).Want(204)
	leaving.Do("POST", "/move", "to", next.URL+"/@ada").Want(204)
	apptest.Settle(old, next)
	same(t, "the new followers", arriving.Get("/users/ada/followers").Logins(), "far near@"+old.Host)
	same(t, "the old", leaving.Get("/users/ada/followers").Logins(), "")
	same(t, "where the actor has gone", old.Fetch(old.ActorID("ada")).Object().Text("movedTo"), next.ActorID("ada"))
}

func TestAListOfSubscriptionsLeavesAndComesBack(t *testing.T) {
	s := reading(t, app.Options{})
	s.Member("émile")
	s.ada.Subscribe("émile")
	list := s.ada.Get("/subscriptions.csv").Want(200).Body
	same(t, "the file", string(list), fmt.Sprintf("Account address,Show boosts\n%s,true\nemile_%d@%s,true\n", s.bob.Login, blog.Login("émile").Number(), s.Host))

	cy, unknown := s.Member("cy"), s.bob.Person("dee")
	cy.Send("POST", "/subscriptions.csv", "text/csv", []byte("Account address\n")).WantProblem(400, "invalid_parameter")
	answer := cy.Send("POST", "/subscriptions.csv", "text/csv", append(list, "nobody@"+s.bob.Host+"\n"+unknown.Login...)).Want(202)
	same(t, "the answer", strings.TrimSpace(string(answer.Body)), `{"people":4}`)
	s.settle()
	same(t, "the follows", verbs(s.bob.Taken("Follow")), "Follow Follow Follow")
	same(t, "the site's own", cy.Get("/users/cy/subscriptions").Logins(), "émile")
}
