package api

import (
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/view"
)

const (
	// maxEventStreams leaves half the server's connections to other requests.
	maxEventStreams        = 5000
	maxEventStreamsPerUser = 100
	// A comment now and then keeps proxies, and the write deadline, from ending an idle stream.
	heartbeatInterval = route.WriteTimeout * 2 / 3
)

func (h *handler) events(w http.ResponseWriter, r *route.Request) error {
	leaveShare, entered := h.eventShares.TryEnter(r.Caller.Login)
	if !entered {
		return blog.Errorf(blog.RateLimited, "this account has %d event streams open, which is the limit; close one first", maxEventStreamsPerUser)
	}
	defer leaveShare()
	leave, err := h.eventStreams.Enter(r.Context(), 1)
	if err != nil {
		return err
	}
	defer leave()
	watch, err := h.Feed.Watch(r.Context(), r.Caller.Login)
	if err != nil {
		return err
	}
	defer watch.Close()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	heartbeats := time.Tick(heartbeatInterval)
	// A stream that can go no further just ends: its client reconnects, and is told why then.
	for message, open := ": connected\n\n", r.Method != http.MethodHead; open; {
		if message != "" && !sendEvent(w, message) {
			break
		}
		select {
		case change := <-watch.Changes():
			message, open = h.describe(r, watch, change)
		case <-heartbeats:
			message = ":\n\n"
		case <-h.Draining:
			open = false
		case <-r.Context().Done():
			open = false
		}
	}
	return nil
}

func sendEvent(w http.ResponseWriter, message string) bool {
	_, err := io.WriteString(w, message)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

// describe returns the event for a change, if it has one, and whether the stream may go on.
func (h *handler) describe(r *route.Request, watch *feed.Watch, change *blog.Change) (message string, open bool) {
	if change == nil {
		return "", false
	}
	if change.Kind == blog.Notified {
		return h.describeNotification(r, change.Post)
	}
	isNew, err := watch.IsNewPost(r.Context(), change)
	if err != nil {
		return "", false
	}
	if !isNew {
		return "", change.Kind == blog.PostAdded || r.Reconfirm() == nil
	}
	return event("post", postRefJSON{Login: change.Login, ID: change.Post})
}

// describeNotification bypasses the cache, which is only as new as the start of the request.
func (h *handler) describeNotification(r *route.Request, id blog.PostID) (message string, open bool) {
	seen, err := h.Notifications.Get(cache.Bypass(r.Context()), r.Caller, id)
	if err != nil {
		return "", blog.CodeOf(err) == blog.NotFound
	}
	return event("notification", toNotificationJSON(seen, view.Expand{}))
}

func event(name string, data any) (message string, ok bool) {
	encoded, err := json.Marshal(data)
	return "event: " + name + "\ndata: " + string(encoded) + "\n\n", err == nil
}
