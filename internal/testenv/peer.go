package testenv

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/platform/activitypub"
)

// Object is an ActivityPub one.
type Object = activitypub.Object

// Keys returns two RSA keys, which are made once.
var Keys = sync.OnceValue(func() (keys [2]*rsa.PrivateKey) {
	for i := range keys {
		keys[i], _ = rsa.GenerateKey(rand.Reader, 2048) // It fails only for a key that is too short.
	}
	return keys
})

// Peer is another server that a test drives by hand, so that it can do what no real one would.
type Peer struct {
	URL, Host string

	t      testing.TB
	client *http.Client

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	taken    []Object
	asked    []string
	status   int
}

// StartPeer serves at 127.0.0.n.
func StartPeer(t testing.TB, n int) *Peer {
	p := &Peer{t: t, handlers: map[string]http.HandlerFunc{}, client: &http.Client{Transport: TestAuthority().Transport(t)}}
	p.URL = ServeTLS(t, fmt.Sprintf("127.0.0.%d:0", n), http.HandlerFunc(p.serve)).URL
	p.Host = strings.TrimPrefix(p.URL, "https://")
	return p
}

func (p *Peer) serve(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path + r.URL.Query().Get("resource")
	p.mu.Lock()
	p.asked = append(p.asked, name)
	handler, status := p.handlers[name], p.status
	p.mu.Unlock()
	switch {
	case status != 0:
		w.WriteHeader(status)
	case handler != nil:
		handler(w, r)
	case r.Method == http.MethodPost:
		p.Take(w, r)
	default:
		http.NotFound(w, r)
	}
}

// Take is what an inbox does unless it has a handler.
func (p *Peer) Take(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	activity, _ := activitypub.Parse(body)
	if _, err := activitypub.ReadSignature(r, p.Host, body); err != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken = append(p.taken, activity)
	w.WriteHeader(http.StatusAccepted)
}

// Fail makes it answer everything with a status, or with 0 as before.
func (p *Peer) Fail(status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

// Handle serves a path, or with nil no longer does. It returns the address.
func (p *Peer) Handle(path string, handler http.HandlerFunc) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.handlers[path] = handler
	return p.URL + path
}

// Put serves a file.
func (p *Peer) Put(path, contentType string, data []byte) string {
	return p.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(data)
	})
}

// Publish serves an object at its id.
func (p *Peer) Publish(object Object) Object {
	p.Put(strings.TrimPrefix(object.ID(), p.URL), activitypub.ContentType, object.Encode())
	return object
}

// Taken returns the activities of some types that its inboxes have taken, in order, or without a type all.
func (p *Peer) Taken(types ...string) []Object {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.taken), func(activity Object) bool { return types != nil && !activity.Is(types...) })
}

// Asked returns the paths of all its requests.
func (p *Peer) Asked() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

// Person is someone on a Peer.
type Person struct {
	*Peer
	activitypub.Signer
	ID, Login string
	Actor     Object
}

// Person adds one.
func (p *Peer) Person(name string) *Person {
	id, login := p.URL+"/users/"+name, name+"@"+p.Host
	finger, _ := json.Marshal(Object{"subject": "acct:" + login, "links": []Object{{"rel": "self", "type": activitypub.ContentType, "href": id}}})
	p.Put("/.well-known/webfingeracct:"+login, "application/jrd+json", finger)
	return &Person{Peer: p, ID: id, Login: login, Signer: activitypub.Signer{KeyID: id + "#main-key", Key: Keys()[0]}, Actor: p.Publish(Object{
		"id": id, "type": "Person", "preferredUsername": name, "inbox": id + "/inbox", "outbox": id + "/outbox", "followers": id + "/followers",
		"endpoints": Object{"sharedInbox": p.URL + "/inbox"},
		"publicKey": Object{"id": id + "#main-key", "owner": id, "publicKeyPem": activitypub.PublicPEM(Keys()[0])},
	})}
}

// NewID returns an address on the peer that nothing has.
func (p *Peer) NewID() string { return p.URL + "/things/" + rand.Text() }

// Activity returns one of the person's.
func (p *Person) Activity(verb string, object any) Object {
	return Object{"id": p.NewID(), "type": verb, "actor": p.ID, "object": object, "to": activitypub.Public}
}

// Note returns a public one that has a picture. It does not serve the note.
func (p *Person) Note(content string) Object {
	id := p.NewID()
	return Object{
		"id": id, "type": "Note", "attributedTo": p.ID, "content": content, "published": time.Now().UTC().Format(time.RFC3339), "to": activitypub.Public,
		"attachment": Object{"type": "Document", "mediaType": "image/png", "name": "alt", "url": p.Put(strings.TrimPrefix(id, p.URL)+".png", "image/png", Picture(0))},
	}
}

// Request returns a signed one, which is a GET without a body.
func (p *Person) Request(address string, body []byte) *http.Request {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(p.t.Context(), method, address, bytes.NewReader(body))
	Check(p.t, err)
	request.Header.Set("Accept", activitypub.ContentType)
	request.Header.Set("Content-Type", activitypub.ContentType)
	Check(p.t, p.Sign(request, body))
	return request
}

// Do sends a request.
func (p *Peer) Do(request *http.Request) *Response {
	p.t.Helper()
	raw, err := p.client.Do(request)
	Check(p.t, err)
	defer raw.Body.Close()
	body, err := io.ReadAll(raw.Body)
	return &Response{Status: raw.StatusCode, Header: raw.Header, Body: body, Err: err, t: p.t, what: request.Method + " " + request.URL.Path}
}

// Send posts an activity to the shared inbox of an img2web.
func (p *Person) Send(site string, activity Object) *Response {
	p.t.Helper()
	return p.Do(p.Request(site+"/ap/inbox", activity.Encode()))
}

// Object reads a successful answer as one.
func (r *Response) Object() (object Object) {
	r.t.Helper()
	r.Want(http.StatusOK).Decode(&object)
	return object
}
