package mastodon_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
)

func TestNotificationsAreFilteredPagedReadAndCleared(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob, eve := s.phone("ada"), s.phone("bob"), s.phone("eve")
	status := ada.publish("Post")
	one(bob.post("/accounts/" + ada.id + "/follow"))
	one(bob.post("/statuses/" + status.ID + "/favourite"))
	one(bob.post("/statuses", "status", "Reply", "in_reply_to_id", status.ID))
	eve.publish("Caption @ada")
	ada.lock()
	one(eve.post("/accounts/" + ada.id + "/follow"))
	told := func(query string) string {
		return joined(list(ada.Get(v1+"/notifications?"+query)), func(n thing) string {
			if n.Status != nil {
				return n.Type + ":" + firstWord(*n.Status)
			}
			return n.Type
		})
	}
	all := list(ada.Get(v1 + "/notifications"))
	for query, want := range map[string]string{
		"":                                    "follow_request mention:Caption mention:Reply favourite:Post follow",
		"types[]=follow&types[]=poll&limit=1": "follow",
		"exclude_types[]=mention&limit=2":     "follow_request favourite:Post",
		"account_id=" + eve.id:                "follow_request mention:Caption",
		"limit=2&max_id=" + all[1].ID:         "mention:Reply favourite:Post",
		"limit=2&since_id=" + all[4].ID:       "follow_request mention:Caption",
		"limit=2&min_id=" + all[4].ID:         "mention:Reply favourite:Post",
		"limit=1&min_id=1":                    "follow",
	} {
		wantEqual(t, query, told(query), want)
	}

	ada.post("/markers", "notifications[last_read_id]", all[2].ID).Want(http.StatusOK)
	wantEqual(t, "the unread", string(ada.Get(v1+"/notifications/unread_count").Body), `{"count":2}`+"\n")
	ada.own.Do("POST", "/notifications/read").Want(http.StatusNoContent)
	wantEqual(t, "the marker follows the site", strings.Contains(string(ada.Get(v1+"/markers?timeline=notifications").Body), all[0].ID), true)

	bob.Get(v1 + "/notifications/" + all[0].ID).Want(http.StatusNotFound)
	ada.post("/notifications/" + all[0].ID + "/dismiss").Want(http.StatusOK)
	wantEqual(t, "the newest after one is dismissed", told("limit=1"), "mention:Caption")
	ada.post("/notifications/clear").Want(http.StatusOK)
	one(bob.post("/statuses", "status", "Later", "in_reply_to_id", status.ID))
	wantEqual(t, "after clearing", told("")+" "+told("min_id=1"), "mention:Later mention:Later")
}

func TestPeopleAreFoundAsTheyAreTyped(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.phone("ada"), s.phone("bob")
	s.Member("adam")
	status, host := ada.publish("Harbour #harbour"), strings.TrimPrefix(s.URL, "http://")
	find := func(caller *phone, q, more string) string {
		var found struct{ Accounts, Statuses, Hashtags []thing }
		caller.Get("/api/v2/search?q=" + url.QueryEscape(q) + more).Want(http.StatusOK).Decode(&found)
		return joined(found.Accounts, acct) + "|" + joined(found.Statuses, firstWord) + "|" + joined(found.Hashtags, func(tag thing) string { return tag.Name })
	}
	for _, typed := range []string{"ada", " @ADA ", "ada@" + host, "@Ada@" + host, "ａｄａ"} {
		wantEqual(t, typed, find(bob, typed, ""), "ada adam||")
		wantEqual(t, "looking up "+typed, one(s.Get(v1+"/accounts/lookup?acct="+url.QueryEscape(typed))).ID, ada.id)
	}
	s.Get(v1 + "/accounts/lookup?acct=ada@elsewhere.example").Want(http.StatusNotFound)
	wantEqual(t, "another site's ada", find(bob, "ada@elsewhere.example", ""), "||")
	wantEqual(t, "the second page", find(bob, "ada", "&offset=1"), "adam||")
	wantEqual(t, "a profile's address", find(bob, status.Account.URL, ""), "ada||")
	wantEqual(t, "a post's address", find(bob, status.URL, ""), "|Harbour|")
	wantEqual(t, "one's own post", find(ada, "HARB", ""), "|Harbour|harbour")
	wantEqual(t, "another's post", find(bob, "harb", "&type=statuses&account_id="+ada.id), "|Harbour|")
	one(bob.post("/accounts/" + ada.id + "/block"))
	wantEqual(t, "across a block", find(bob, "ada", "")+find(bob, status.URL, ""), "ada adam||||")
}

func TestRelationsChangeAndAreListed(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob, eve := s.phone("ada"), s.phone("bob"), s.phone("eve")
	ada.lock()
	for _, step := range []struct {
		by         *phone
		path, list string
		want       string
	}{
		{bob, "/accounts/" + ada.id + "/follow", "/follow_requests", "bob"},
		{eve, "/accounts/" + ada.id + "/follow", "/follow_requests", "bob eve"},
		{ada, "/follow_requests/" + eve.id + "/reject", "/follow_requests", "bob"},
		{ada, "/follow_requests/" + bob.id + "/authorize", "/accounts/" + ada.id + "/followers", "bob"},
		{ada, "/accounts/" + bob.id + "/remove_from_followers", "/accounts/" + bob.id + "/following", ""},
		{ada, "/accounts/" + bob.id + "/mute?duration=0&notifications=true", "/mutes", "bob"},
		{ada, "/accounts/" + bob.id + "/unmute", "/mutes", ""},
		{ada, "/accounts/" + eve.id + "/block", "/blocks", "eve"},
		{ada, "/accounts/" + eve.id + "/unblock", "/blocks", ""},
		{ada, "/accounts/" + eve.id + "/follow", "/accounts/" + eve.id + "/followers", "ada"},
		{ada, "/accounts/" + eve.id + "/unfollow", "/accounts/" + eve.id + "/followers", ""},
	} {
		step.by.post(step.path).Want(http.StatusOK)
		wantEqual(t, "after "+step.path, joined(list(ada.Get(v1+step.list)), acct), step.want)
	}
	found := list(ada.Get(v1 + "/accounts/relationships?id[]=" + eve.id + "&id[]=17&id[]=x&id[]=" + bob.id))
	wantEqual(t, "the relationships", joined(found, func(r thing) string { return r.ID }), eve.id+" "+bob.id)
}

func TestAListOfPeoplePagesPastADeletedAccount(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, boss := s.phone("ada"), s.Admin("boss")
	for _, login := range []string{"a", "b", "c", "мария"} {
		s.Member(login).Subscribe("ada")
	}
	first := ada.Get(v1 + "/accounts/" + ada.id + "/followers?limit=2")
	boss.Do("DELETE", "/users/b").Want(http.StatusNoContent)
	last := s.fetch(first.Link("next"))
	wantEqual(t, "the pages", joined(list(first), acct)+"|"+joined(list(last), acct), "a b|c мария")
	wantEqual(t, "the last page has only a link back", last.Link("next") == "" && last.Link("prev") != "", true)
}

func TestAReportReachesTheAdmins(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.phone("ada"), s.phone("bob")
	reply := one(bob.post("/statuses", "status", "Rude", "in_reply_to_id", ada.publish("").ID))
	one(ada.sendJSON("POST", "/reports", map[string]any{"account_id": bob.id, "status_ids": []string{bob.publish("").ID, reply.ID}, "category": "spam"}))
	var reports []struct{ Login, Username, Reason, Post string }
	s.Admin("boss").Get("/reports").Decode(&reports)
	if len(reports) != 2 || reports[0].Post == reports[1].Post || reports[1].Login+reports[1].Username+reports[1].Reason != "adabobspam" {
		t.Errorf("the reports are %+v", reports)
	}
}
