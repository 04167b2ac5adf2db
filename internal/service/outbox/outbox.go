// Package outbox tells a site's webhooks, and its federation, of its changes, each at least once.
//
// A task for each endpoint is stored before a change, and marked before the change is
// acknowledged. A task that was never marked is delivered only if the store shows its change.
package outbox

import (
	"context"
	"log/slog"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/work"
)

// Endpoint is a *webhook.Endpoint.
type Endpoint interface {
	// ID is stored in tasks, and String is shown to admins.
	ID() string
	String() string
	Send(ctx context.Context, id string, body []byte) error
}

// Store is the part of store.Store that the outbox uses.
type Store interface {
	User(ctx context.Context, login blog.Login) (blog.User, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
	Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error)
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	Report(ctx context.Context, id blog.ID) (blog.Report, bool, error)
	Document(ctx context.Context, name string) (string, error)
	PutDocument(ctx context.Context, name, text string) error
}

// Config is what an Outbox needs.
type Config struct {
	Store     Store
	Work      *work.Queue
	Endpoints []Endpoint
	Federates bool
	// AtOnce is how many messages an endpoint is sent at a time.
	AtOnce int64
	Now    func() time.Time
	Log    *slog.Logger
}

// Outbox applies the rules.
type Outbox struct {
	config Config
	lanes  []*lane
	ids    blog.IDs
}

// New returns an Outbox.
func New(config Config) *Outbox {
	o := &Outbox{config: config}
	for _, endpoint := range config.Endpoints {
		if o.laneOf(endpoint.ID()) == nil {
			o.lanes = append(o.lanes, newLane(endpoint, config.AtOnce))
		}
	}
	return o
}

// Tell makes a change, and has its news delivered unless that fails. With nobody to tell it only makes the change.
func (o *Outbox) Tell(ctx context.Context, news blog.News, change func() error) error {
	told, err := o.Open(ctx, news)
	if err != nil {
		return err
	}
	err = change()
	told.Close(ctx, err)
	return err
}

// TellIfNew is Tell for a change that may be a repeat, which is no news.
func (o *Outbox) TellIfNew(ctx context.Context, news blog.News, change func() error) error {
	if !news.IsForWebhooks() || len(o.lanes) == 0 && !o.federates(news) {
		return o.Tell(ctx, news, change)
	}
	isRepeat, err := o.isShownByStore(ctx, news)
	if err != nil {
		return err
	}
	if isRepeat {
		return change()
	}
	return o.Tell(ctx, news, change)
}

func (o *Outbox) federates(news blog.News) bool { return o.config.Federates && news.IsForServers() }

// Message is news of a change that is under way. The zero value is none.
type Message struct{ tasks []*work.Staged }

// Open is the first half of Tell.
func (o *Outbox) Open(ctx context.Context, news blog.News) (message Message, _ error) {
	var events []blog.Event
	if news.IsForWebhooks() {
		for _, lane := range o.lanes {
			events = append(events, blog.Event{Kind: blog.WebhookDue, Endpoint: lane.ID()})
		}
	}
	if o.federates(news) {
		events = append(events, blog.Event{Kind: blog.NewsToSpread})
	}
	if events == nil {
		return message, nil
	}
	news.ID = blog.ID(o.ids.Next(o.config.Now()))
	for _, event := range events {
		event.News = news
		task, err := o.config.Work.Stage(ctx, event)
		if err != nil {
			message.Close(ctx, err)
			return Message{}, err
		}
		message.tasks = append(message.tasks, task)
	}
	return message, nil
}

// Close takes the outcome of the change.
func (m Message) Close(ctx context.Context, outcome error) {
	for _, task := range m.tasks {
		switch blog.CodeOf(outcome) {
		case "":
			task.Start(ctx)
		case blog.Unavailable, blog.Internal:
			task.Leave()
		default:
			task.Drop()
		}
	}
}

// isShownByStore reports whether things stand as the news says.
func (o *Outbox) isShownByStore(ctx context.Context, news blog.News) (bool, error) {
	store := o.config.Store
	switch news.Type {
	case blog.UserCreatedNews, blog.UserDeletedNews:
		user, err := store.User(ctx, news.Login)
		return user.Exists() == (news.Type == blog.UserCreatedNews), err
	case blog.SubscribedNews, blog.UnsubscribedNews:
		follows, err := store.HasEdge(ctx, blog.Subscription.From(news.Login).Edge(news.Other))
		return follows == (news.Type == blog.SubscribedNews), err
	case blog.LikeNews:
		liked, err := store.Liked(ctx, news.Login, []blog.PostRef{news.Post})
		return len(liked) > 0, err
	case blog.CommentNews:
		_, found, err := store.Comment(ctx, news.Post, news.Item)
		return found, err
	case blog.ReportNews:
		_, found, err := store.Report(ctx, news.Item)
		return found, err
	default:
		post, found, err := store.Post(ctx, news.Post.Author, news.Post.ID)
		return found && isShownBy(&post, news.Type), err
	}
}

func isShownBy(post *blog.Post, news blog.NewsType) bool {
	switch news {
	case blog.PostPendingNews:
		return post.IsPending()
	case blog.PostDeletedNews:
		return !post.IsShared()
	default:
		return post.IsShared() && !post.Held
	}
}
