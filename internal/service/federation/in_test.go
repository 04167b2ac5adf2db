package federation_test

import (
	"bytes"
	"image"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestOnlyPicturePostsOfThoseWhoAreFollowedAreKept(t *testing.T) {
	s := newScene(t, app.Options{})
	s.create("before following", nil)
	s.ada.Do("POST", "/subscribe", "username", s.bob.Login).Want(202)
	s.create("before accepting", nil)
	s.Take(s.bob, s.bob.Activity("Accept", last(s.bob.Taken("Follow")).ID()))
	s.create("no picture", object{"attachment": nil})
	s.create("a film", object{"attachment": object{"type": "Document", "mediaType": "video/mp4", "url": s.bob.NewID()}})
	s.create("direct", object{"to": s.ActorID("ada")})
	s.create("a reply elsewhere", object{"inReplyTo": s.bob.NewID()})
	s.create("public", object{"to": "as:Public"})
	s.create("unlisted", object{"to": []string{s.bob.ID + "/followers"}, "cc": []string{"Public"}})
	s.create("followers", object{"to": s.bob.ID + "/followers"})
	same(t, "the feed", s.feed(), "followers unlisted public")
	for _, post := range s.ada.Get("/feed").Posts() {
		same(t, "the visibility", post.Visibility, post.Caption)
	}
	same(t, "all that was kept", s.Admin("boss").Get("/users/"+s.bob.Login+"/posts").Captions(), s.feed())
}

func TestARemotePostIsStoredOnceAndKeepsItsLatestVersion(t *testing.T) {
	s := reading(t, app.Options{})
	cy := s.Member("cy")
	s.Follow(cy, s.bob)
	note := s.create("one", nil)
	version := func(content string, minutes int) object {
		edited := maps.Clone(note)
		edited["content"], edited["updated"] = content, time.Now().Add(time.Duration(minutes)*time.Minute).Format(time.RFC3339)
		return edited
	}
	s.Take(s.bob, s.bob.Activity("Create", note))
	s.Take(s.bob, s.bob.Activity("Update", version("three", 2)))
	s.Take(s.bob, s.bob.Activity("Update", version("two", 1)))
	s.Take(s.bob, s.bob.Activity("Create", note))
	same(t, "both feeds", s.feed()+" "+cy.Get("/feed").Captions(), "three three")
	rows, err := s.Store.Posts(t.Context(), blog.Login(s.bob.Login), blog.Span{Limit: 9})
	same(t, "the rows", []any{len(rows), err}, []any{1, nil})

	replaced := version("four", 3)
	replaced["attachment"] = object{"type": "Image", "url": s.bob.Put("/other.png", "image/png", testenv.Picture(9))}
	s.Take(s.bob, s.bob.Activity("Update", replaced))
	same(t, "with another picture", []any{s.feed(), s.ada.Get("/feed").Posts()[0].Inline}, []any{"four", testenv.Picture(9)})

	late := s.bob.Note("deleted first")
	s.Take(s.bob, s.bob.Activity("Delete", object{"id": late.ID(), "type": "Tombstone"}))
	s.Take(s.bob, s.bob.Activity("Create", late))
	s.create("from the future", object{"published": "2999-01-01T00:00:00Z"})
	s.create("from the past", object{"published": "2001-01-01T00:00:00Z"})
	same(t, "the order", s.feed(), "from the future four from the past")
	same(t, "a date in the future", s.ada.Get("/feed").Posts()[0].PostedAt.After(time.Now()), false)

	removed := s.ada.Get("/feed").Posts()[1]
	s.Admin("boss").Do("DELETE", removed.Path()).Want(204)
	replaced["updated"] = time.Now().Add(time.Hour).Format(time.RFC3339)
	s.Take(s.bob, s.bob.Activity("Update", replaced))
	same(t, "after a moderator's removal", s.feed(), "from the future from the past")
}

func TestAnyonesReplyIsACommentUnlessItIsADirectMessage(t *testing.T) {
	s := newScene(t, app.Options{})
	cy, post, hidden := s.Member("cy"), s.ada.Publish("mine"), s.ada.Upload(testenv.Picture(0), "visibility", "followers").Post()
	reply := func(content string, to any, parent string) object {
		return s.create(content, object{"attachment": nil, "to": to, "inReplyTo": parent})
	}
	first := reply("Hello @cy", activitypub.Public, s.NoteID(post))
	reply("direct", s.ActorID("ada"), s.NoteID(post))
	reply("unseen", activitypub.Public, s.NoteID(hidden))
	same(t, "under a post that they may not see", comments(s.ada, hidden), nil)
	same(t, "the thread", comments(cy, post), []string{s.bob.Login + ": Hello @cy@" + s.bob.Host})
	same(t, "the notifications of a namesake", notices(cy), "")

	first["content"], first["updated"] = "Edited", time.Now().Format(time.RFC3339)
	s.Take(s.bob, s.bob.Activity("Update", first))
	narrow := reply("for followers", s.bob.ID+"/followers", first.ID())
	same(t, "for others", comments(cy, post), []string{s.bob.Login + ": Edited"})
	same(t, "for the author", len(comments(s.ada, post)), 2)
	s.Take(s.bob, s.bob.Activity("Delete", narrow.ID()))
	same(t, "after a deletion", comments(s.ada, post), []string{s.bob.Login + ": Edited"})
}

func TestAnUndoWinsWhicheverWayItComes(t *testing.T) {
	s := newScene(t, app.Options{})
	post := s.ada.Publish("mine")
	late := s.bob.Activity("Like", s.NoteID(post))
	s.Take(s.bob, s.bob.Activity("Undo", late))
	s.Take(s.bob, late)
	same(t, "a like that came after its Undo", s.Get(post.Path()+"/likes").Logins(), "")

	follow := s.FollowedBy(s.bob, "ada")
	s.Take(s.bob, follow)
	same(t, "the answers to a Follow that is repeated", verbs(s.bob.Taken()), "Accept Accept")
	same(t, "what an answer embeds", last(s.bob.Taken()).One("object").ID(), follow.ID())
	s.Take(s.bob, s.bob.Activity("Undo", s.bob.Activity("Follow", s.ActorID("ada"))))
	same(t, "after an Undo that cites another id", s.Get("/users/ada/followers").Logins()+verbs(s.bob.Taken("Reject")), "")
}

func TestAFollowedPersonsRepostBringsItsPost(t *testing.T) {
	s := reading(t, app.Options{})
	author := testenv.StartPeer(t, 3).Person("cy")
	public, narrow := author.Publish(author.Note("shared")), author.Note("narrow")
	narrow["to"] = author.ID + "/followers"
	announce := s.bob.Activity("Announce", public.ID())
	s.Take(s.bob, announce)
	s.Take(s.bob, s.bob.Activity("Announce", author.Publish(narrow).ID()))
	var posts []object
	s.ada.Get("/feed?reposts=true").Want(200).Decode(&posts)
	if len(posts) != 1 || posts[0].Text("caption") != "shared" || posts[0].Text("login") != author.Login || posts[0].Text("reposted_by") != s.bob.Login {
		t.Errorf("the feed with reposts: %v", posts)
	}
	s.Take(s.bob, s.bob.Activity("Undo", announce))
	same(t, "once it is undone", s.ada.Get("/feed?reposts=true").Captions(), "")
}

func TestPicturesAreACacheThatNeverFailsAFeed(t *testing.T) {
	t.Parallel()
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		var ahead atomic.Int64
		node := apptest.FederatedOn(t, database, app.Options{Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})
		s := scene{node, node.Member("ada"), testenv.StartPeer(t, 2).Person("bob")}
		s.Follow(s.ada, s.bob)
		for _, name := range []string{"unused", "used"} {
			s.create(name, object{"attachment": object{"type": "Image", "url": s.bob.Put("/"+name, "image/png", testenv.Picture(1))}})
		}
		s.create("missing", object{"attachment": object{"type": "Image", "url": s.bob.NewID(), "width": 30, "height": 20}})
		s.bob.Fail(500)
		page := s.ada.Get("/feed")
		posts := page.Posts()
		placeholder, _, err := image.DecodeConfig(bytes.NewReader(posts[0].Inline))
		same(t, "one that cannot be had", []any{posts[0].Images[0].Width, placeholder.Width, err}, []any{30, 1, nil})
		s.ada.Get(posts[0].Images[0].URL).Want(404)
		same(t, "the page names the other server's files", bytes.Contains(page.Body, []byte(s.bob.URL)), false)

		const day = int64(24 * time.Hour)
		used, unused := posts[1].Images[0].URL, posts[2].Images[0].URL
		ahead.Store(20 * day)
		s.ada.Get(used).Want(200)
		ahead.Store(31 * day)
		testenv.Check(t, s.Federation.Tidy(t.Context()))
		s.ada.Get(used).Want(200)
		s.ada.Get(unused).Want(404)
		s.bob.Fail(0)
		ahead.Store(32 * day)
		same(t, "fetched again", s.ada.Get(unused).Want(200).Body, testenv.Picture(1))
	})
}

func TestADomainsBlockRemovesWhatCameFromThere(t *testing.T) {
	t.Parallel()
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		node := apptest.FederatedOn(t, database, app.Options{})
		s := scene{node, node.Member("ada"), testenv.StartPeer(t, 2).Person("bob")}
		boss, other, post := s.Admin("boss"), testenv.StartPeer(t, 3).Person("cy"), s.ada.Publish("mine")
		for _, person := range []*testenv.Person{s.bob, other} {
			s.FollowedBy(person, "ada")
			s.Take(person, person.Activity("Like", s.NoteID(post)))
		}
		s.Follow(s.ada, s.bob)
		theirs := s.create("theirs", object{"published": "2020-01-01T00:00:00Z"})
		s.create("a reply", object{"inReplyTo": s.NoteID(post)})
		s.Take(s.bob, s.bob.Activity("Announce", s.NoteID(post)))

		s.ada.Do("PUT", "/domains/127.0.0.2", "policy", "block").Want(403)
		s.ada.Get("/domains").Want(403)
		boss.Do("PUT", "/domains/127.0.0.2", "policy", "ban").Want(400)
		boss.Do("PUT", "/domains/@bob@"+s.bob.Host, "policy", " Block").Want(204)
		same(t, "the list", strings.TrimSpace(string(boss.Get("/domains").Body)), `[{"host":"127.0.0.2","policy":"block"}]`)
		counts := s.ada.Get(post.Path() + "?expand=reactions").Object()
		same(t, "the numbers", []any{counts["likes"], counts["comments"], counts["reposts"]}, []any{1.0, 0.0, 0.0})
		same(t, "the feed and the followers", s.feed()+s.Get("/users/ada/followers").Logins(), other.Login)
		rows, err := s.Store.Posts(t.Context(), blog.Login(s.bob.Login), blog.Span{Limit: 9})
		same(t, "a row of theirs is left", []any{slices.ContainsFunc(rows, func(row blog.Post) bool { return !row.Deleted }), err}, []any{false, nil})

		asked := len(s.bob.Asked())
		s.bob.Send(s.URL, s.bob.Activity("Follow", s.ActorID("ada"))).Want(403)
		s.bob.Do(s.bob.Request(s.NoteID(post), nil)).Want(403)
		s.ada.Do("POST", "/subscribe", "username", s.bob.Login).Want(434)
		s.ada.Publish("after, @" + s.bob.Login)
		boss.Do("DELETE", "/domains/example.com").Want(204)
		testenv.Eventually(t, "the post at the other server", func() bool { return len(other.Taken("Create")) > 0 })
		same(t, "requests to the blocked one", len(s.bob.Asked()), asked)

		boss.Do("DELETE", "/domains/127.0.0.2").Want(204)
		s.Follow(s.ada, s.bob)
		s.Take(s.bob, s.bob.Activity("Create", theirs))
		same(t, "once they are back", s.feed(), "theirs")
	})
}

func TestAnAllowListAdmitsOnlyItsDomains(t *testing.T) {
	s := newScene(t, app.Options{Federation: federation.AllowList})
	s.bob.Send(s.URL, s.bob.Activity("Follow", s.ActorID("ada"))).Want(403)
	same(t, "requests to a server that is not allowed", s.bob.Asked(), nil)
	boss := s.Admin("boss")
	for host, policy := range map[string]string{"127.0.0.2": "allow", "example.com": "allow", "Bad.Example.com": "block"} {
		boss.Do("PUT", "/domains/"+host, "policy", policy).Want(204)
	}
	for host, want := range map[string]blog.Code{"a.example.com:8443": "", "x.bad.example.com": blog.Forbidden, "notexample.com": blog.Forbidden} {
		testenv.WantCode(t, host, s.Domains.Admit(t.Context(), host), want)
	}
	s.bob.Send(s.URL, s.bob.Activity("Follow", s.ActorID("ada"))).Want(202)
	testenv.Eventually(t, "an Accept", func() bool { return verbs(s.bob.Taken()) == "Accept" })
}

func TestASiteThatDoesNotFederateAnswersAndAsksNothing(t *testing.T) {
	t.Parallel()
	site, bob := apptest.Embedded(t, app.Options{AllowedOutgoing: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}), testenv.StartPeer(t, 2).Person("bob")
	boss := site.Admin("boss")
	boss.Publish("Hi @" + bob.Login)
	for _, path := range []string{"/.well-known/webfinger?resource=acct:boss@127.0.0.1", "/.well-known/host-meta", "/ap/users/0", "/domains", "/move"} {
		boss.Get(path).Want(404)
	}
	site.Do("POST", "/ap/inbox").Want(404)
	boss.Do("POST", "/subscribe", "username", bob.Login).Want(434)
	boss.Get("/search?q=" + bob.Login).Want(200)
	tasks, err := site.Store.DueTasks(t.Context(), time.Now().Add(time.Hour), 9)
	same(t, "requests and tasks", []any{len(bob.Asked()), len(tasks), err}, []any{0, 0, nil})
}
