package mastodon_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/testenv"
)

func description(picture thing) string { return picture.Description }

func TestARefusedPostSaysWhatToDoAndKeepsItsUpload(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.phone("ada"), s.phone("bob")
	picture := []string{ada.upload(0).ID}
	for says, fields := range map[string]map[string]any{
		"attach one":         {"media_ids": []string{}},
		"attach it again":    {"media_ids": []string{bob.upload(0).ID}},
		"remove the poll":    {"poll": map[string]any{"options": []string{"a", "b"}, "expires_in": 300}},
		"no direct messages": {"visibility": "direct"},
		"choose public":      {"visibility": "circle"},
		"cannot schedule":    {"scheduled_at": "2040-01-01T00:00:00Z"},
		"limit is 2200":      {"status": strings.Repeat("é", blog.MaxCaptionLength+1)},
	} {
		if fields["media_ids"] == nil {
			fields["media_ids"] = picture
		}
		wantError(t, ada.sendJSON("POST", "/statuses", fields), http.StatusUnprocessableEntity, says)
	}
	wantError(t, ada.SendFile("POST", v1+"/media", "file", []byte("\x00 no picture")), http.StatusUnprocessableEntity, "")
	wantError(t, ada.post("/media"), http.StatusUnprocessableEntity, "no picture")
	wantEqual(t, "the posts", len(ada.own.Get("/users/ada/posts").Posts()), 0)

	ada.lock()
	posted := one(ada.sendJSON("POST", "/statuses", map[string]any{"media_ids": picture, "visibility": "private", "poll": nil, "sensitive": false, "spoiler_text": ""}))
	wantEqual(t, "who sees it", posted.Visibility, "private")
}

func TestAPostIsMadeOnceEditedAndDraftedAgain(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	first, second := ada.upload(1), ada.upload(2)
	ada.Do("PUT", v1+"/media/"+second.ID, "description", "second").Want(http.StatusOK)
	send := func(key string) *testenv.Response {
		return ada.With("Idempotency-Key", key).Do("POST", v1+"/statuses", "status", "Two", "media_ids[]", first.ID, "media_ids[]", second.ID)
	}
	status := one(send("key"))
	wantEqual(t, "the retry", one(send("key")).ID, status.ID)
	wantError(t, send("another"), http.StatusUnprocessableEntity, "posted already")
	wantEqual(t, "the alt texts", joined(status.Pictures, description), "noise second")

	path, ids := "/statuses/"+status.ID, []string{status.Pictures[0].ID, second.ID}
	ada.Get(v1 + path).Want(http.StatusOK) // It is cached as it was.
	one(ada.sendJSON("PUT", path, map[string]any{"status": "A <pair>", "media_ids": ids, "media_attributes": []any{map[string]any{"id": second.ID, "description": "last"}}}))
	edited := one(s.Get(v1 + path))
	wantEqual(t, "the edit", edited.Content+joined(edited.Pictures, description), "<p>A &lt;pair&gt;</p>noise last")
	for _, others := range [][]string{ids[:1], {ids[1], ids[0]}, {ids[0], ada.upload(3).ID}} {
		wantError(t, ada.sendJSON("PUT", path, map[string]any{"status": "Lost", "media_ids": others}), http.StatusUnprocessableEntity, "reorder")
	}
	bob := s.phone("bob")
	bob.Do("PUT", v1+path, "status", "Mine").Want(http.StatusForbidden)
	bob.Do("DELETE", v1+path).Want(http.StatusForbidden)

	deleted := one(ada.Do("DELETE", v1+path))
	s.Get(v1 + path).Want(http.StatusNotFound)
	s.fetch(status.Pictures[1].URL).Want(http.StatusNotFound)
	again := one(ada.post("/statuses", "status", deleted.Text, "media_ids[]", deleted.Pictures[1].ID))
	wantEqual(t, "the redraft", again.Content+joined(again.Pictures, description), "<p>A &lt;pair&gt;</p>last")
	wantEqual(t, "its picture", bytes.Equal(s.fetch(again.Pictures[0].URL).Body, testenv.Picture(2)), true)
	s.fetch(one(ada.Do("DELETE", v1+"/statuses/"+again.ID+"?delete_media=true")).Pictures[0].URL).Want(http.StatusNotFound)
}

func TestUploadsThatAreNotPostedAreBoundedAndExpire(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	ada.Do("DELETE", v1+"/statuses/"+ada.publish("").ID).Want(http.StatusOK) // Its spare picture takes nobody's place.
	var last thing
	for range upload.MaxWaiting {
		last = ada.upload(0)
	}
	wantError(t, ada.SendFile("POST", v1+"/media", "file", testenv.Picture(0)), http.StatusUnprocessableEntity, "without posting")
	one(ada.post("/statuses", "media_ids[]", last.ID))
	ada.Do("DELETE", v1+"/media/"+ada.upload(0).ID).Want(http.StatusOK)
	last = ada.upload(0)

	s.wait(blog.UploadLifetime)
	s.fetch(last.URL).Want(http.StatusNotFound)
	wantError(t, ada.post("/statuses", "media_ids[]", last.ID), http.StatusUnprocessableEntity, "expired")
	ada.upload(0)
	testenv.Check(t, s.Uploads.Expire(t.Context()))
	stored, err := s.Store.Uploads(t.Context(), "ada", s.Options.Now().AddDate(-1, 0, 0))
	testenv.Check(t, err)
	wantEqual(t, "the uploads that are stored", len(stored), 1)
}

func TestPicturesLoadWithoutATokenWhereStrangersSeeNothing(t *testing.T) {
	for name, options := range map[string]app.Options{"a private account": {}, "a members-only site": {MembersOnly: true}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, options)
			ada := s.phone("ada")
			path := v1 + "/statuses/" + ada.publish("").ID
			if ada.Get(path).Want(http.StatusOK); !options.MembersOnly {
				ada.lock()
			}
			s.fetch(one(ada.Get(path)).Account.Avatar).Want(http.StatusOK)
			ada.SendFile("PATCH", v1+"/accounts/update_credentials", "avatar", testenv.Picture(1)).Want(http.StatusOK)
			status := one(ada.Get(path))
			signed := []string{status.Pictures[0].URL, ada.upload(2).URL}
			if s.fetch(status.Account.Avatar).Want(http.StatusOK); options.MembersOnly {
				signed = append(signed, status.Account.Avatar)
			}
			for _, address := range signed {
				s.fetch(address).Want(http.StatusOK)
				bare, _, _ := strings.Cut(address, "?")
				if s.fetch(bare).Status == http.StatusOK || s.fetch(address+"x").Status == http.StatusOK || s.fetch(bare+"?signature=+").Status == http.StatusOK {
					t.Errorf("%s opens without its signature", address)
				}
			}
			s.wait(blog.TokenLifetime / 2)
			s.fetch(status.Pictures[0].URL).Want(http.StatusNotFound)
			s.fetch(one(ada.Get(path)).Pictures[0].URL).Want(http.StatusOK)
		})
	}
}

func TestRepliesAreComments(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.phone("ada"), s.phone("bob")
	status := ada.publish("Post")
	reply := one(bob.post("/statuses", "status", "First", "in_reply_to_id", status.ID, "visibility", "unlisted"))
	second := one(ada.post("/statuses", "status", "Second @bob", "in_reply_to_id", reply.ID))
	wantEqual(t, "whom the replies mention", joined(reply.Mentions, acct)+" "+joined(second.Mentions, acct), "ada bob")
	s.Get(strings.TrimPrefix(reply.URL, s.URL)).Want(http.StatusSeeOther) // To the page of the thread that has it.
	wantEqual(t, "the ids rise, at one length", status.ID < reply.ID && reply.ID < second.ID && len(status.ID) == len(reply.ID), true)
	for says, refused := range map[string]*testenv.Response{
		"no direct messages": bob.post("/statuses", "status", "x", "in_reply_to_id", status.ID, "visibility", "direct"),
		"text only":          bob.post("/statuses", "status", "x", "in_reply_to_id", status.ID, "media_ids[]", bob.upload(0).ID),
		"like the post":      ada.post("/statuses/" + reply.ID + "/favourite"),
		"write it again":     bob.Do("PUT", v1+"/statuses/"+reply.ID, "status", "x"),
	} {
		wantError(t, refused, http.StatusUnprocessableEntity, says)
	}
	thread := func(id string) string {
		var context struct{ Ancestors, Descendants []thing }
		ada.Get(v1 + "/statuses/" + id + "/context").Want(http.StatusOK).Decode(&context)
		return joined(context.Ancestors, firstWord) + "|" + joined(context.Descendants, firstWord)
	}
	wantEqual(t, "the post's thread", thread(status.ID), "|First Second")
	wantEqual(t, "the reply's", thread(second.ID), "Post|")
	wantEqual(t, "what it answers", second.InReplyTo, status.ID)

	bob.Do("DELETE", v1+"/statuses/"+second.ID).Want(http.StatusForbidden)
	ada.lock()
	bob.Do("DELETE", v1+"/statuses/"+reply.ID).Want(http.StatusNotFound)
	wantEqual(t, "the thread once bob has taken his back", thread(status.ID), "|Second")
}

func TestAClipGetsTheAsynchronousAnswer(t *testing.T) {
	s, film := newSite(t, app.Options{Clips: testenv.Clips(t)}), testenv.Clip(t, "webm", testenv.VP8)
	ada := s.phone("ada")
	var clip struct {
		ID, Type string
		URL      *string
	}
	ada.SendFile("POST", "/api/v2/media", "file", film).Want(http.StatusAccepted).Decode(&clip)
	wantEqual(t, "a video without an address", clip.Type == "video" && clip.URL == nil, true)
	testenv.Eventually(t, "the clip", func() bool { return ada.Get(v1+"/media/"+clip.ID).Status != http.StatusPartialContent })
	ada.Get(v1 + "/media/" + clip.ID).Want(http.StatusOK).Decode(&clip)
	wantEqual(t, "the upload", s.fetch(*clip.URL).Header.Get("Content-Type"), "video/mp4")
	status := one(ada.post("/statuses", "media_ids[]", clip.ID))
	wantEqual(t, "the attachment", s.fetch(status.Pictures[0].URL).Header.Get("Content-Type"), "video/mp4")
	ada.SendFile("POST", v1+"/media", "file", film).Want(http.StatusOK)
}
