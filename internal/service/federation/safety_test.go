package federation_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/testenv"
)

func TestOnlyTheHolderOfAnActorsKeyActsAsThem(t *testing.T) {
	s := newScene(t, app.Options{})
	mallory, follow := testenv.StartPeer(t, 3).Person("mallory"), s.bob.Activity("Follow", s.ActorID("ada"))
	inbox, body := s.URL+"/ap/inbox", follow.Encode()
	changed := func(change func(*http.Request)) *http.Request {
		request := s.bob.Request(inbox, body)
		change(request)
		return request
	}
	as := func(keyID string) *http.Request {
		forger := *mallory
		forger.Signer = activitypub.Signer{KeyID: keyID, Key: testenv.Keys()[1]}
		return forger.Request(inbox, body)
	}
	key := func(id string) object {
		return object{"id": id, "type": "Key", "owner": s.bob.ID, "publicKeyPem": activitypub.PublicPEM(testenv.Keys()[1])}
	}
	forged := maps.Clone(s.bob.Actor)
	forged["publicKey"] = key(mallory.URL + "/forged")
	upload := maps.Clone(s.bob.Actor)
	upload["id"], upload["publicKey"] = s.bob.URL+"/upload", object{"id": s.bob.URL + "/upload", "owner": s.bob.URL + "/upload", "publicKeyPem": activitypub.PublicPEM(testenv.Keys()[1])}

	for name, request := range map[string]*http.Request{
		"no signature": changed(func(r *http.Request) { r.Header.Del("Signature") }),
		"another body": changed(func(r *http.Request) {
			other := bytes.Replace(body, []byte("Follow"), []byte("Reject"), 1)
			r.Body, r.GetBody = io.NopCloser(bytes.NewReader(other)), nil
		}),
		"a digest that is not signed": changed(func(r *http.Request) {
			r.Header.Del("Signature")
			testenv.Check(t, s.bob.Sign(r, nil))
		}),
		"a signature for another site": changed(func(r *http.Request) {
			r.Header = s.bob.Request("https://127.0.0.9/ap/inbox", body).Header
			r.Host = "127.0.0.9"
		}),
		"another key under the actor's id":          as(s.bob.KeyID),
		"a key elsewhere that names them its owner": as(mallory.Publish(key(mallory.URL + "/key")).ID()),
		"a key there that they do not list":         as(s.bob.Publish(key(s.bob.URL + "/key")).ID()),
		"a copy of their actor elsewhere":           as(mallory.Put("/forged", activitypub.ContentType, forged.Encode())),
		"an upload on their server":                 as(s.bob.Put("/upload", "application/json", upload.Encode())),
	} {
		same(t, name, s.bob.Do(request).Status, 401)
	}
	// A signature within the document counts for nothing, and no context is fetched.
	follow["signature"] = object{"type": "RsaSignature2017", "creator": s.bob.KeyID, "signatureValue": "AAAA"}
	withContext := bytes.Replace(follow.Encode(), []byte("https://w3id.org/security/v1"), []byte(mallory.URL+"/context"), 1)
	mallory.Do(mallory.Request(inbox, withContext)).Want(202)
	s.settle()
	same(t, "the followers", s.Get("/users/ada/followers").Logins(), "")
	same(t, "the context was fetched", slices.Contains(mallory.Asked(), "/context"), false)
	s.Take(s.bob, follow)
	same(t, "the followers once they sign", s.Get("/users/ada/followers").Logins(), s.bob.Login)
}

func TestAnActorMustBeWhomWebFingerGives(t *testing.T) {
	s := newScene(t, app.Options{})
	mallory := testenv.StartPeer(t, 3).Person("mallory")
	finger := func(peer *testenv.Peer, asked, subject, id string) {
		peer.Put("/.well-known/webfingeracct:"+asked, "application/json", object{"subject": "acct:" + subject, "links": object{"rel": "self", "type": activitypub.ContentType, "href": id}}.Encode())
	}
	for _, claimed := range []string{s.bob.Login, "ada@" + s.Host} {
		finger(mallory.Peer, mallory.Login, claimed, mallory.ID)
		mallory.Send(s.URL, mallory.Activity("Follow", s.ActorID("ada"))).Want(401)
	}
	// Both domains agree, as when a server's accounts are named after its parent domain.
	preferred := "mallory@" + s.bob.Host
	finger(mallory.Peer, mallory.Login, preferred, mallory.ID)
	finger(s.bob.Peer, preferred, preferred, mallory.ID)
	s.FollowedBy(mallory, "ada")
	same(t, "by either address", s.Get("/users/ada/followers").Logins()+" "+s.Get("/users/"+mallory.Login).Object().Text("login"), preferred+" "+preferred)

	heir := mallory.Person("heir")
	finger(mallory.Peer, heir.Login, preferred, heir.ID)
	finger(s.bob.Peer, preferred, preferred, heir.ID)
	s.Take(heir, heir.Activity("Like", s.NoteID(s.ada.Publish("mine"))))
	same(t, "what a new holder of the name inherits", s.Get("/users/ada/followers").Logins(), "")
}

func TestOnlyItsAuthorMakesOrChangesANote(t *testing.T) {
	s := reading(t, app.Options{})
	note, mine := s.create("true", nil), s.ada.Publish("mine")
	s.bob.Publish(note)
	for _, mallory := range []*testenv.Person{s.bob.Person("neighbour"), testenv.StartPeer(t, 3).Person("mallory")} {
		s.Follow(s.ada, mallory)
		for _, with := range []object{
			{"attributedTo": s.bob.ID}, {"id": note.ID()}, {"id": note.ID(), "attributedTo": s.bob.ID}, {"id": s.NoteID(mine)}, {"id": testenv.StartPeer(t, 4).NewID()},
		} {
			forged := mallory.Note("false")
			maps.Copy(forged, with)
			forged["updated"] = time.Now().Add(time.Hour).Format(time.RFC3339)
			s.Take(mallory, mallory.Activity("Update", forged))
			s.Take(mallory, s.bob.Activity("Update", forged))
		}
		for _, id := range []string{note.ID(), s.NoteID(mine), s.bob.ID} {
			s.Take(mallory, mallory.Activity("Delete", id))
			s.Take(mallory, s.bob.Activity("Delete", id))
		}
		move := mallory.Activity("Move", s.bob.ID)
		move["target"] = mallory.ID
		s.Take(mallory, move)
		move["object"], move["target"] = mallory.ID, s.bob.ID
		s.Take(mallory, move)
	}
	same(t, "the feed", s.feed(), "true")
	same(t, "the subscriptions", len(s.ada.Get("/users/ada/subscriptions").Posts()), 3)
	s.Get(mine.Path()).Want(200)

	// What another forwards is taken from its origin.
	forwarder, reply := s.bob.Person("forwarder"), s.bob.Note("as written")
	reply["inReplyTo"], reply["attachment"] = s.NoteID(mine), nil
	s.bob.Publish(reply)["content"] = "as forwarded"
	s.Take(forwarder, s.bob.Activity("Create", reply))
	same(t, "a forwarded reply", comments(s.ada, mine), []string{s.bob.Login + ": as written"})
	s.bob.Handle(strings.TrimPrefix(reply.ID(), s.bob.URL), nil)
	s.Take(forwarder, s.bob.Activity("Delete", reply.ID()))
	same(t, "a forwarded deletion", comments(s.ada, mine), nil)
}

func TestNoPrivateAddressIsCalled(t *testing.T) {
	s := reading(t, app.Options{AllowedOutgoing: []netip.Prefix{netip.MustParsePrefix("127.0.0.2/32")}})
	private := testenv.StartPeer(t, 3).Person("private")
	note := private.Publish(private.Note("private"))
	redirect := func(path, to string) string {
		return s.bob.Handle(path, http.RedirectHandler(to, http.StatusFound).ServeHTTP)
	}
	picture := note.One("attachment").Text("url")
	mapped := strings.Replace(picture, "127.0.0.3", "[::ffff:127.0.0.3]", 1)
	for _, source := range []string{picture, mapped, redirect("/picture", picture), redirect("/mapped", mapped), redirect("/plain", "http://"+private.Host)} {
		s.create("picture", object{"attachment": object{"type": "Image", "url": source}})
	}
	s.Take(s.bob, s.bob.Activity("Announce", note.ID()))
	s.Take(s.bob, s.bob.Activity("Announce", redirect("/note", note.ID())))
	private.Send(s.URL, private.Activity("Follow", s.ActorID("ada"))).Want(401)
	s.ada.Do("POST", "/subscribe", "username", private.Login).Want(434)
	s.ada.Get("/search?q=" + url.QueryEscape(note.ID())).Want(200)
	s.ada.Get("/feed").Want(200)
	same(t, "requests to the private address", private.Asked(), nil)
}

func TestRemoteMarkupAndFilesNeverRun(t *testing.T) {
	s := newScene(t, app.Options{})
	const attack = `<script>alert(1)</script><img src=x onerror=alert(2)><a href="javascript://x.example/%0aalert(3)">link</a>&lt;svg onload=alert(4)&gt;`
	svg := s.bob.Put("/picture.svg", "image/png", []byte(`<svg xmlns="http://www.w3.org/2000/svg"><script>alert(5)</script></svg>`))
	maps.Copy(s.bob.Actor, object{"name": attack, "summary": attack, "url": "javascript:alert(6)", "icon": object{"type": "Image", "url": svg}})
	s.bob.Publish(s.bob.Actor)
	s.Follow(s.ada, s.bob)
	s.create("declared", object{"attachment": object{"type": "Document", "mediaType": "image/svg+xml", "url": svg}})
	s.create("scheme", object{"attachment": object{"type": "Image", "url": "data:image/png;base64,AAAA"}})
	s.create(attack+"\x00"+strings.Repeat("long ", 2000), object{"summary": attack, "attachment": object{"type": "Image", "url": svg, "name": attack}})

	posts := s.ada.Get("/feed").Posts()
	same(t, "the posts", len(posts), 1)
	s.ada.Get(posts[0].Images[0].URL).Want(404)
	same(t, "the avatar", s.Get("/users/"+s.bob.Login).Object().Text("avatar_url"), "")
	for _, path := range []string{"/", "/@" + s.bob.Login, "/@" + s.bob.Login + "/" + posts[0].ID, "/api/v1/timelines/home"} {
		page := s.ada.Get(path).Want(200).Body
		if path == "/api/v1/timelines/home" {
			var statuses []object
			testenv.Check(t, json.Unmarshal(page, &statuses))
			page = []byte(statuses[0].Text("content") + statuses[0].One("account").Text("note") + statuses[0].One("account").Text("url"))
		}
		for _, live := range []string{"<script>alert", "<img src=x", `"javascript:`, "<svg onload", s.bob.URL} {
			same(t, path+" has "+live, bytes.Contains(page, []byte(live)), false)
		}
	}
}

func TestWhatAServerCanMakeTheSiteDoIsBounded(t *testing.T) {
	s := newScene(t, app.Options{})
	s.bob.Handle("/users/bob/outbox", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", activitypub.ContentType)
		_, _ = w.Write(object{"type": "OrderedCollectionPage", "next": s.bob.ID + "/outbox?" + r.URL.RawQuery + "x"}.Encode())
	})
	s.Follow(s.ada, s.bob)
	count := func(path string) int {
		return len(slices.DeleteFunc(s.bob.Asked(), func(asked string) bool { return asked != path }))
	}
	same(t, "the pages of an endless outbox", count("/users/bob/outbox"), 3)

	endless := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", activitypub.ContentType)
		for spaces := bytes.Repeat([]byte(" "), 1<<20); ; {
			if _, err := w.Write(spaces); err != nil {
				return
			}
		}
	}
	s.Take(s.bob, s.bob.Activity("Announce", s.bob.Handle("/endless", endless)))
	s.create("endless", object{"attachment": object{"type": "Image", "url": s.bob.URL + "/endless"}})
	s.Take(s.bob, s.bob.Activity("Announce", s.bob.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound).ServeHTTP)))
	same(t, "the requests of a loop", count("/loop"), 4)
	chain := s.bob.Note("chain")
	chain["inReplyTo"] = s.bob.URL + "/parent"
	s.Take(s.bob, s.bob.Activity("Announce", s.bob.Publish(chain).ID()))
	same(t, "the requests up a thread", count("/parent"), 0)
	s.bob.Send(s.URL, s.bob.Activity("Create", s.bob.Note(strings.Repeat("x", activitypub.MaxActivityBytes)))).Want(413)

	// Neither a wrong signature nor the deletion of a stranger makes the site call their server.
	asked, forger, gone := len(s.bob.Asked()), *s.bob, s.bob.Person("gone")
	forger.Key = testenv.Keys()[1]
	forger.Send(s.URL, s.bob.Activity("Follow", s.ActorID("ada"))).Want(401)
	s.Take(gone, gone.Activity("Delete", gone.ID))
	same(t, "the requests for those", len(s.bob.Asked()), asked)

	newcomer := s.bob.Person("newcomer")
	s.bob.Fail(500)
	newcomer.Send(s.URL, newcomer.Activity("Follow", s.ActorID("ada"))).Want(503)
	s.bob.Fail(0)
	for range 1000 {
		s.Limiter.Take(t.Context(), "actors:"+s.bob.Host, ratelimit.Rule{Limit: 1000, Window: time.Hour})
	}
	newcomer.Send(s.URL, newcomer.Activity("Follow", s.ActorID("ada"))).Want(429)
}

func TestNobodyHereActsAsSomeoneElsewhere(t *testing.T) {
	s := reading(t, app.Options{})
	boss, path := s.Admin("boss"), "/users/"+s.bob.Login
	s.Key("backend").Get("/feed?login=" + s.bob.Login).Want(434)
	s.Do("POST", "/users", "login", "cy@"+s.bob.Host, "password", testenv.Password).Want(400)
	boss.Do("PUT", path+"/role", "role", "admin").Want(403)
	boss.Do("POST", path+"/reset").Want(403)
	boss.Do("DELETE", path).Want(403)

	s.create("before", nil)
	boss.Do("PUT", path+"/suspension").Want(204)
	s.create("during", nil)
	s.Take(s.bob, s.bob.Activity("Delete", s.bob.ID))
	s.Take(s.bob, s.bob.Activity("Update", s.bob.Actor))
	same(t, "while they are suspended", s.feed(), "")
	boss.Do("DELETE", path+"/suspension").Want(204)
	same(t, "afterwards", s.feed(), "before")

	// A stranger's request makes the site call nobody.
	unknown := testenv.StartPeer(t, 3).Person("cy")
	s.Get("/users/" + unknown.Login).Want(404)
	s.Get("/search?q=" + unknown.Login).Want(200)
	same(t, "requests for a stranger", unknown.Asked(), nil)
	for _, typed := range []string{"@" + unknown.Login, unknown.ID} {
		same(t, "a member's search", s.ada.Get("/search?q="+url.QueryEscape(typed)).Object().One("users").Text("login"), unknown.Login)
	}
}
