package testenv

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// WebhookSecret signs what a Receiver gets.
const WebhookSecret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="

// Webhook is a message that has arrived.
type Webhook struct {
	ID        string
	Type      string
	Timestamp time.Time
	Data      map[string]string
}

// String is the type, and then the values that it has.
func (w Webhook) String() string {
	d := w.Data
	return strings.Join(strings.Fields(strings.Join([]string{w.Type, d["login"], d["username"], d["post_login"], d["post"], d["id"]}, " ")), " ")
}

// Hang makes a Receiver not answer.
const Hang = -1

// Receiver takes webhooks, and checks each with the specification's own library.
type Receiver struct {
	URL string
	// Status is its answer, and 204 at first. Tries counts every request.
	Status, Tries atomic.Int64

	mu       sync.Mutex
	accepted []Webhook
	bodies   map[string]string
}

// StartReceiver listens on loopback until the test ends.
func StartReceiver(t testing.TB) *Receiver {
	verifier, err := standardwebhooks.NewWebhook(WebhookSecret)
	Check(t, err)
	receiver := &Receiver{bodies: map[string]string{}}
	receiver.Status.Store(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // Its sender has been killed.
		}
		if err := verifier.Verify(body, r.Header); err != nil {
			t.Errorf("a webhook does not verify: %v", err)
		}
		status := receiver.Status.Load()
		receiver.take(t, r.Header.Get(standardwebhooks.HeaderWebhookID), body, status == http.StatusNoContent)
		if receiver.Tries.Add(1); status != Hang {
			w.WriteHeader(int(status))
			return
		}
		select {
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	receiver.URL = server.URL
	return receiver
}

func (r *Receiver) take(t testing.TB, id string, body []byte, accepts bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, isRetry := r.bodies[id]; isRetry && earlier != string(body) {
		t.Errorf("the id %s is on both %s and %s", id, earlier, body)
	}
	r.bodies[id] = string(body)
	message := Webhook{ID: id}
	if err := json.Unmarshal(body, &message); err != nil {
		t.Errorf("%v in %s", err, body)
	}
	if accepts && !slices.ContainsFunc(r.accepted, func(w Webhook) bool { return w.ID == id }) {
		r.accepted = append(r.accepted, message)
	}
}

// Accepted returns each message once, as text, in the order of their timestamps.
func (r *Receiver) Accepted() (texts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortStableFunc(r.accepted, func(a, b Webhook) int { return a.Timestamp.Compare(b.Timestamp) })
	for _, message := range r.accepted {
		texts = append(texts, message.String())
	}
	return texts
}
