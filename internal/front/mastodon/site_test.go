package mastodon_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

const v1 = "/api/v1"

// site has one registered app, and a clock that a test can put forward.
type site struct {
	*apptest.Site
	t     *testing.T
	app   testenv.App
	ahead atomic.Int64
}

func newSite(t *testing.T, options app.Options) *site {
	t.Parallel()
	s := &site{t: t}
	options.Now = func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
	s.Site = apptest.Embedded(t, options)
	s.app = s.RegisterApp("Test app")
	return s
}

func (s *site) wait(d time.Duration) { s.ahead.Add(int64(d)) }

// phone is someone's app, with every scope.
type phone struct {
	*testenv.Client
	t *testing.T
	// own is the same person with a token of their own.
	own *testenv.Client
	id  string
}

func (s *site) phone(login string) *phone { return phoneOf(s.t, s.Member(login), s.app) }

func phoneOf(t *testing.T, own *testenv.Client, app testenv.App) *phone {
	p := &phone{Client: own.Connect(app, "read write follow push"), t: t, own: own}
	p.id = one(p.Get(v1 + "/accounts/verify_credentials")).ID
	return p
}

// thing has the fields of any entity that the tests look at.
type thing struct {
	ID, Type, URL, Content, Text, Visibility, Description, Acct, Avatar, Note, Name string

	Account, Status *thing
	Pictures        []thing `json:"media_attachments"`
	Mentions, Tags  []thing
	InReplyTo       string `json:"in_reply_to_id"`
	Spoiler         string `json:"spoiler_text"`
	EditedAt        string `json:"edited_at"`
	Likes           int    `json:"favourites_count"`
	Replies         int    `json:"replies_count"`

	Favourited, Following, Requested, Blocking, Muting, Sensitive bool
}

func one(answer *testenv.Response) (got thing) {
	answer.Want(http.StatusOK).Decode(&got)
	return got
}

func list(answer *testenv.Response) (got []thing) {
	answer.Want(http.StatusOK).Decode(&got)
	return got
}

func joined(things []thing, field func(thing) string) string {
	texts := make([]string, len(things))
	for i, each := range things {
		texts[i] = field(each)
	}
	return strings.Join(texts, " ")
}

func acct(a thing) string { return a.Acct }

// firstWord is that of a status's text.
func firstWord(status thing) string {
	return strings.FieldsFunc(status.Content, func(r rune) bool { return strings.ContainsRune("<> ", r) })[1]
}

func (p *phone) post(path string, pairs ...string) *testenv.Response {
	p.t.Helper()
	return p.Do(http.MethodPost, v1+path, pairs...)
}

func (p *phone) sendJSON(method, path string, body map[string]any) *testenv.Response {
	p.t.Helper()
	encoded, err := json.Marshal(body)
	testenv.Check(p.t, err)
	return p.Send(method, v1+path, "application/json", encoded)
}

func (p *phone) upload(seed int) thing {
	p.t.Helper()
	return one(p.SendFile(http.MethodPost, "/api/v2/media?description=noise", "file", testenv.Picture(seed)))
}

func (p *phone) publish(text string) thing {
	p.t.Helper()
	return one(p.post("/statuses", "status", text, "media_ids[]", p.upload(0).ID))
}

func (p *phone) lock() {
	p.t.Helper()
	p.Do(http.MethodPatch, v1+"/accounts/update_credentials", "locked", "true").Want(http.StatusOK)
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantError checks that an answer is an error as apps read one, and that it says something.
func wantError(t *testing.T, answer *testenv.Response, status int, says string) {
	t.Helper()
	var body struct{ Error string }
	answer.Want(status).Decode(&body)
	if !strings.Contains(body.Error, says) || !strings.HasPrefix(answer.Header.Get("Content-Type"), "application/json") {
		t.Errorf("got %s as %s, want an error with %q", answer.Body, answer.Header.Get("Content-Type"), says)
	}
}

// fetch loads an absolute address as an app loads a picture, without a token.
func (s *site) fetch(address string) *testenv.Response {
	s.t.Helper()
	return s.At("").Get(address)
}
