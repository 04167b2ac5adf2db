package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/work"
)

// RetryTime is how long a message is tried.
const RetryTime = 3 * 24 * time.Hour

// lane is the way to one endpoint, which nothing that goes to another waits for.
type lane struct {
	Endpoint
	turns     *gate.Gate
	isFailing atomic.Bool

	// noting is held while the State is stored, as it last was at notedAt.
	noting  sync.Mutex
	notedAt time.Time
}

func newLane(endpoint Endpoint, atOnce int64) *lane {
	return &lane{Endpoint: endpoint, turns: gate.New(gate.Config{Work: "sending webhooks", Capacity: atOnce, Queue: 16 * atOnce, MaxWait: 5 * time.Second})}
}

func (o *Outbox) laneOf(id string) *lane {
	if i := slices.IndexFunc(o.lanes, func(l *lane) bool { return l.ID() == id }); i >= 0 {
		return o.lanes[i]
	}
	return nil
}

// Deliver is the handler of blog.WebhookDue.
func (o *Outbox) Deliver(ctx context.Context, event blog.Event) error {
	if !event.Landed {
		landed, err := o.isShownByStore(ctx, event.News)
		if err != nil {
			return err
		}
		if !landed {
			return nil
		}
	}
	lane := o.laneOf(event.Endpoint)
	switch isExpired := o.config.Now().Sub(event.News.ID.Time()) > RetryTime; {
	case isExpired:
		o.config.Log.ErrorContext(ctx, "gave up on a webhook after three days", "type", event.News.Type, "id", event.News.ID)
		return nil
	case lane == nil:
		return errors.New("this instance lacks the --webhook that the message is for") // Another may have it.
	}
	return o.send(ctx, lane, event.News)
}

func (o *Outbox) send(ctx context.Context, lane *lane, news blog.News) error {
	body, err := json.Marshal(payloadOf(news))
	if err != nil {
		return err
	}
	leave, err := lane.turns.Enter(ctx, 1)
	if err != nil {
		if lane.isFailing.Load() {
			return fmt.Errorf("%s is failing", lane)
		}
		return work.ErrBusy
	}
	failure := lane.Send(ctx, news.ID.String(), body)
	if leave(); ctx.Err() == nil {
		o.note(ctx, lane, failure)
	}
	if failure != nil {
		return fmt.Errorf("%s: %w", lane, failure)
	}
	return nil
}

// payload has no text of anyone's, so a late delivery brings back nothing that has been deleted.
type payload struct {
	Type      blog.NewsType `json:"type"`
	Timestamp time.Time     `json:"timestamp"`
	Data      data          `json:"data"`
}

type data struct {
	Login     blog.Login  `json:"login"`
	ID        blog.ID     `json:"id,omitzero"`
	Username  blog.Login  `json:"username,omitzero"`
	PostLogin blog.Login  `json:"post_login,omitzero"`
	Post      blog.PostID `json:"post,omitzero"`
}

func payloadOf(news blog.News) payload {
	shown := data{Login: news.Login, ID: news.Item, Username: news.Other, PostLogin: news.Post.Author, Post: news.Post.ID}
	if strings.HasPrefix(string(news.Type), "post.") {
		shown = data{Login: news.Login, ID: blog.ID(news.Post.ID)}
	}
	return payload{Type: news.Type, Timestamp: news.ID.Time().UTC(), Data: shown}
}
