package federation_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/backup"
)

func TestWebFingerLeadsBackToEachActorAndToTheSitesOwn(t *testing.T) {
	s := newScene(t, app.Options{})
	s.Member(".émile")
	for _, id := range []string{s.ActorID("ada"), s.ActorID(".émile"), s.URL + "/ap/users/0"} {
		actor := s.Fetch(id).Object()
		address := "acct:" + actor.Text("preferredUsername") + "@" + s.Host
		found := s.Get("/.well-known/webfinger?resource=" + url.QueryEscape(address)).Object()
		same(t, id, []string{found.Text("subject"), found.One("links").ID(), actor.One("publicKey").Text("owner")}, []string{address, id, id})
	}
	s.Get("/.well-known/webfinger?resource=acct:ada@elsewhere.example").Want(404)
	same(t, "where a browser is sent", s.At("").With("Accept", "text/html").Get(s.ActorID("ada")).Header.Get("Location"), s.URL+"/@ada")
}

func TestEachSharedInboxGetsAPostOnceAsOthersNeedIt(t *testing.T) {
	s := followed(t, app.Options{})
	s.FollowedBy(s.bob.Person("cy"), "ada")
	mentioned := testenv.StartPeer(t, 3).Person("dee")
	pairs := []string{"caption", "Hi @" + mentioned.Login + " <b> #Sea", "alt", "first", "sensitive", "true"}
	for _, file := range [][]byte{testenv.Noise(1, 5200, 40), testenv.Picture(2), testenv.Picture(3), testenv.Picture(4)} {
		pairs = append(pairs, "image_binary_format", base64.StdEncoding.EncodeToString(file))
	}
	webp, _ := base64.StdEncoding.DecodeString("UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAfQ//73v/+BiOh/AAA=")
	post := s.ada.Upload(webp, pairs...).Post()
	same(t, "as the site serves it", post.Images[0].ContentType, "image/webp")
	s.settle()
	same(t, "at the followers' server", verbs(s.bob.Taken()), "Accept Accept Create")
	same(t, "at the mentioned one's", verbs(mentioned.Taken()), "Create")

	note := last(s.bob.Taken()).One("object")
	same(t, "to and cc", slices.Concat(note.IDs("to"), note.IDs("cc")), []string{activitypub.Public, s.ActorID("ada") + "/followers", mentioned.ID})
	same(t, "the tags", []string{note.All("tag")[0].Text("href"), note.All("tag")[1].Text("name")}, []string{mentioned.ID, "#Sea"})
	same(t, "the cover and the alt text", []any{note.Flag("sensitive"), note.One("attachment").Text("name")}, []any{true, "first"})
	for _, part := range []string{"&lt;b&gt;", `href="` + s.URL + "/@ada/" + post.ID} {
		same(t, "the content has "+part, strings.Contains(note.Text("content"), part), true)
	}
	same(t, "the note at its page", s.Fetch(note.Text("url")).Object().ID(), note.ID())
	same(t, "the pictures", len(note.All("attachment")), 5)
	for _, attached := range note.All("attachment") {
		file := s.Fetch(attached.Text("url")).Want(200)
		size, _, err := image.DecodeConfig(bytes.NewReader(file.Body))
		testenv.Check(t, err)
		contentType := attached.Text("mediaType")
		if len(attached.Text("url")) > 191 || contentType == "image/webp" || contentType != file.Header.Get("Content-Type") || size.Width != attached.Number("width", 5000) {
			t.Errorf("Pixelfed would drop the post for %v, which is %d wide", attached, size.Width)
		}
	}
}

func TestAPostThatIsHiddenIsDeletedAndComesBackUnderANewID(t *testing.T) {
	s := followed(t, app.Options{TrashTime: time.Hour})
	post := s.ada.Publish("one")
	change := func(method, path string, pairs ...string) {
		if answer := s.ada.Do(method, path, pairs...); answer.Status/100 != 2 {
			t.Fatalf("%s %s: %d", method, path, answer.Status)
		}
		s.settle()
	}
	s.settle()
	first := last(s.bob.Taken()).One("object")
	change("PATCH", post.Path(), "caption", "two")
	same(t, "the edit has its time", last(s.bob.Taken()).One("object").Time("updated").IsZero(), false)
	change("PATCH", post.Path(), "visibility", "me")
	same(t, "what was deleted", last(s.bob.Taken()).One("object"), object{"id": first.ID(), "type": "Tombstone"})
	change("PATCH", post.Path(), "visibility", "public")
	change("DELETE", post.Path())
	change("POST", "/trash/"+post.ID+"/restore")
	change("PATCH", post.Path(), "visibility", "followers")

	same(t, "the story", verbs(s.bob.Taken()[:7]), "Accept Create Update Delete Create Delete Create")
	ids := map[string]bool{}
	for _, created := range s.bob.Taken("Create") {
		note := created.One("object")
		ids[note.ID()] = true
		s.Fetch(note.ID()).Want(404)
		if note.ID() != last(s.bob.Taken("Create")).One("object").ID() {
			s.Fetch(note.One("attachment").Text("url")).Want(404)
		}
	}
	same(t, "the ids, and the deletions", []int{len(ids), len(s.bob.Taken("Delete"))}, []int{4, 3})
}

func TestAPostForFollowersReachesOnlyTheirServers(t *testing.T) {
	s := newScene(t, app.Options{})
	waiting, mentioned := testenv.StartPeer(t, 3).Person("cy"), testenv.StartPeer(t, 4).Person("dee")
	s.ada.Do("PATCH", "/users/ada", "private", "true").Want(200)
	s.FollowedBy(s.bob, "ada")
	s.FollowedBy(waiting, "ada")
	same(t, "before an approval", verbs(s.bob.Taken()), "")
	same(t, "the requests", s.ada.Get("/requests").Logins(), s.bob.Login+" "+waiting.Login)
	s.ada.Do("POST", "/requests/"+s.bob.Login).Want(204)
	s.ada.Get("/users/" + mentioned.Login).Want(200)
	s.settle()

	post := s.ada.Publish("secret @" + mentioned.Login)
	s.settle()
	s.ada.Comment(post, "more, @"+mentioned.Login)
	s.settle()
	same(t, "the follower's server", verbs(s.bob.Taken()), "Accept Create Create")
	same(t, "the others", verbs(waiting.Taken())+verbs(mentioned.Taken()), "")
	for _, created := range s.bob.Taken("Create") {
		note := created.One("object")
		same(t, "whom it is for", slices.Concat(note.IDs("to"), note.IDs("cc")), []string{s.ActorID("ada") + "/followers"})
	}
	picture := s.bob.Taken("Create")[0].One("object").One("attachment").Text("url")
	same(t, "who may keep its picture", s.Fetch(picture).Want(200).Header.Get("Cache-Control"), "private, no-cache")
	s.Fetch(picture[:len(picture)-12] + "00000000.png").Want(404)

	// What waits for a server is not sent once its last follower has gone.
	s.bob.Fail(503)
	s.ada.Publish("later")
	testenv.Eventually(t, "a failed delivery", func() bool { return strings.Count(fmt.Sprint(s.bob.Asked()), " /inbox") > 2 })
	s.ada.Do("DELETE", "/users/ada/followers/"+s.bob.Login).Want(204)
	s.ada.Do("DELETE", "/requests/"+waiting.Login).Want(204)
	s.bob.Fail(0)
	s.settle()
	same(t, "in the end", verbs(s.bob.Taken())+", "+verbs(waiting.Taken()), "Accept Create Create Reject, Reject")
}

func TestAnImportAndAHeldPostAnnounceNothing(t *testing.T) {
	s := followed(t, app.Options{Review: post.ReviewNew})
	held := s.ada.Publish("held")
	s.settle()
	same(t, "while it is held", verbs(s.bob.Taken()), "Accept")
	s.Admin("boss").Do("POST", "/review/ada/"+held.ID).Want(204)
	imported, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "imported", testenv.Picture(1))
	imported.Origin.Import = blog.NewID(time.Now())
	testenv.Check(t, s.Posts.Insert(t.Context(), imported, files))
	s.settle()
	same(t, "once it is released", verbs(s.bob.Taken()), "Accept Create")
	same(t, "the outbox", len(s.Fetch(s.ActorID("ada")+"/outbox/first").Object().All("orderedItems")), 2)
}

func TestBlocksAndReportsGoOutAndComeIn(t *testing.T) {
	s := reading(t, app.Options{})
	note, boss := s.create("rude", nil), s.Admin("boss")
	s.ada.Do("POST", "/reports", "username", s.bob.Login, "post", s.ada.Get("/feed").Posts()[0].ID, "reason", "it was me, ada").Want(201)
	s.settle()
	flag := last(s.bob.Taken())
	same(t, "the Flag", []any{flag.Text("actor"), flag.IDs("object"), flag.Text("content")}, []any{s.URL + "/ap/users/0", []string{s.bob.ID, note.ID()}, ""})
	s.ada.Do("PUT", "/blocks/"+s.bob.Login).Want(204)
	s.settle()
	s.FollowedBy(s.bob, "ada")
	same(t, "the answer to a blocked follower", verbs(s.bob.Taken("Accept", "Reject", "Block")), "Block Reject")
	s.ada.Do("DELETE", "/blocks/"+s.bob.Login).Want(204)
	s.settle()
	same(t, "what was undone", last(s.bob.Taken("Undo")).One("object").ID(), last(s.bob.Taken("Block")).ID())

	post := s.ada.Publish("mine")
	theirs := s.bob.Activity("Flag", []string{s.ActorID("ada"), s.NoteID(post)})
	theirs["content"] = "spam"
	s.Take(s.bob, theirs)
	s.Take(s.bob, theirs)
	var reports []struct{ Username, Post, Reason string }
	boss.Get("/reports").Want(200).Decode(&reports)
	same(t, "the reports of ada", reports[1:], []struct{ Username, Post, Reason string }{{"ada", post.ID, "spam"}})

	block := s.bob.Activity("Block", s.ActorID("ada"))
	s.Take(s.bob, block)
	s.ada.Do("POST", "/subscribe", "username", s.bob.Login).Want(403)
	s.Take(s.bob, s.bob.Activity("Undo", block.ID()))
	s.ada.Do("POST", "/subscribe", "username", s.bob.Login).Want(202)
}

func TestAServerThatIsDownOrSlowLosesNothingAndDelaysNoOther(t *testing.T) {
	s := followed(t, app.Options{})
	down, slow, released := testenv.StartPeer(t, 3).Person("cy"), testenv.StartPeer(t, 4).Person("dee"), make(chan struct{})
	s.FollowedBy(down, "ada")
	s.FollowedBy(slow, "ada")
	down.Fail(502)
	slow.Handle("/inbox", func(w http.ResponseWriter, r *http.Request) {
		<-released
		slow.Take(w, r)
	})
	release := sync.OnceFunc(func() { close(released) })
	defer release()

	kept, regretted := s.ada.Publish("first"), s.ada.Publish("regretted")
	testenv.Eventually(t, "both posts at the healthy server", func() bool { return len(s.bob.Taken("Create")) == 2 })
	s.ada.Do("PATCH", kept.Path(), "caption", "second").Want(200)
	s.ada.Do("DELETE", regretted.Path()).Want(204)
	testenv.Eventually(t, "the changes there", func() bool { return len(s.bob.Taken("Update", "Delete")) == 2 })
	down.Fail(0)
	release()
	s.settle()

	same(t, "at the server that was down", verbs(down.Taken("Create", "Update"))+" "+verbs(down.Taken("Delete")), "Create Delete")
	for _, peer := range []*testenv.Person{down, slow} {
		about := slices.DeleteFunc(peer.Taken(), func(activity object) bool { return activity.One("object").ID() != s.NoteID(kept) })
		same(t, "the first word of the post, and the last", about[0].Text("type")+last(about).One("object").Text("content"), "Create<p>second</p>")
	}
}

func TestARestoredSiteKeepsItsKeyItsFollowersAndItsDeliveries(t *testing.T) {
	t.Parallel()
	testenv.EachStore(t, func(t *testing.T, restored store.Store) {
		node := apptest.Federated(t, app.Options{})
		s := scene{node, node.Member("ada"), testenv.StartPeer(t, 2).Person("bob")}
		s.FollowedBy(s.bob, "ada")
		s.Follow(s.ada, s.bob)
		theirs := s.create("theirs", nil)
		key := s.Fetch(s.ActorID("ada")).Object().One("publicKey")
		s.ada.Publish("sent")
		s.settle()
		picture := last(s.bob.Taken()).One("object").One("attachment").Text("url")
		s.bob.Fail(503)
		s.ada.Publish("pending")
		options, path := s.Options, filepath.Join(t.TempDir(), "site.backup")
		s.Work.Stop()
		partsOf := func(site *app.Site) backup.Site {
			return backup.Site{Store: site.Store, Posts: site.Posts, Notices: site.Notices, Repair: site.Upkeep.Repair}
		}
		_, err := backup.Save(t.Context(), partsOf(s.Site.Site), path)
		testenv.Check(t, err)
		archive, err := backup.Open(t.Context(), path)
		testenv.Check(t, err)
		defer archive.Close()
		_, err = archive.Restore(t.Context(), partsOf(apptest.Services(t, restored, app.Options{LeavesFederation: true})), false)
		testenv.Check(t, err)

		s.bob.Fail(0)
		options.Metrics = nil
		s.Start(restored, options)
		s.ada = s.SignIn("ada")
		s.settle()
		same(t, "the key", s.Fetch(s.ActorID("ada")).Object().One("publicKey"), key)
		same(t, "what the peer got", verbs(s.bob.Taken("Create"))+last(s.bob.Taken()).One("object").Text("content"), "Create Create<p>pending</p>")
		s.Fetch(picture).Want(200)
		same(t, "their picture", s.ada.Get("/feed").Posts()[0].Inline, testenv.Picture(0))
		s.Take(s.bob, s.bob.Activity("Delete", theirs.ID()))
		same(t, "after their deletion", s.feed(), "")
	})
}

// BenchmarkPostToManyServers times a post by someone with 10,000 followers on 1,000 servers, and by someone with none.
func BenchmarkPostToManyServers(b *testing.B) {
	const servers, followersOnEach = 1000, 10
	node := apptest.Federated(b, app.Options{OwnFolder: b.TempDir()})
	famous, lonely := node.Member("famous"), node.Member("lonely")
	var peers []*testenv.Peer
	for range servers {
		peer := testenv.StartPeer(b, 2)
		peers = append(peers, peer)
		var edges []blog.Edge
		for i := range followersOnEach {
			login := blog.Login(fmt.Sprintf("fan%d@%s", i, peer.Host))
			_, err := node.Store.CreateUser(b.Context(), testenv.StoredUser(login))
			actor := fmt.Sprintf(`{"login":%q,"id":"%s/%d","inbox":"%[2]s/inbox","shared_inbox":"%[2]s/inbox"}`, login, peer.URL, i)
			testenv.Check(b, errors.Join(err, node.Store.PutRecord(b.Context(), blog.Record{RecordKey: blog.RecordKey{Shelf: "actor " + string(login)}, Body: actor})))
			edges = append(edges, blog.Subscription.From(login).Edge("famous"))
		}
		testenv.Check(b, node.Store.AddSubscriptions(b.Context(), edges))
	}
	var toNone, toMany, delivered time.Duration
	rounds := 0
	timed := func(author *testenv.Client, total *time.Duration) {
		began := time.Now()
		author.Publish("hello")
		*total += time.Since(began)
		apptest.Settle(node)
	}
	timed(lonely, new(time.Duration))
	for b.Loop() {
		rounds++
		timed(lonely, &toNone)
		began := time.Now()
		timed(famous, &toMany)
		delivered += time.Since(began)
	}
	if slices.ContainsFunc(peers, func(peer *testenv.Peer) bool { return len(peer.Taken()) != rounds }) {
		b.Error("a server did not get each post once")
	}
	for unit, total := range map[string]time.Duration{"ms-to-none": toNone, "ms-to-many": toMany, "ms-until-delivered": delivered} {
		b.ReportMetric(total.Seconds()*1000/float64(rounds), unit)
	}
}
