package federation

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// topic is something that other servers are told of. It is read from the store each time, so its tasks may run twice or out of order.
type topic interface {
	// key names it, and signer the one who speaks of it, who is nobody if that is the site.
	key() blog.RecordKey
	signer() blog.Login
	audience(ctx context.Context) (inboxes, error)
	// tell returns what to send of it now. With no activity, or with blog.NotFound, there is nothing.
	tell(ctx context.Context, to reader) (told, error)
}

// revocable is a topic that can be taken back, and may return as a new edition.
type revocable interface {
	topic
	// reach is blog.OnlyMe unless it stands.
	reach(ctx context.Context) (blog.Visibility, error)
	// unrecorded is its edition if none is stored.
	unrecorded() edition
	// withdrawal takes an edition back.
	withdrawal(ctx context.Context, edition int64) (object, error)
}

// reader is whom something is told to.
type reader struct {
	// User is one of the people behind the inbox.
	blog.User
	edition int64
	// hasIt means that the inbox has been sent the edition, or may have fetched it.
	hasIt bool
}

// told is an activity, which an inbox is sent once for each version.
type told struct {
	activity object
	version  string
}

// edition is one life of a revocable. Servers remember what was deleted, so each has an id of its own.
type edition struct {
	Number int64           `json:"number"`
	IsLive bool            `json:"live,omitzero"`
	Reach  blog.Visibility `json:"reach"`
	// IsOwed is set while the deliveries of its withdrawal are being stored.
	IsOwed bool `json:"owed,omitzero"`
	// AnnouncedAt is zero unless inboxes were, or are to be, told that it is new.
	AnnouncedAt time.Time `json:"announced_at,omitzero"`
}

// never is what comes before a first edition whose Number is 0.
var never = edition{Number: -1}

func editionKey(of topic) blog.RecordKey { return shelf("edition", of.key().Shelf) }

func (s *Service) editionOf(ctx context.Context, of revocable) (edition, error) {
	var stored edition
	found, err := s.records.load(ctx, editionKey(of), &stored)
	if !found {
		return of.unrecorded(), err
	}
	return stored, err
}

// editionOfPost is for a post that is there, and which may never have been announced.
func (s *Service) editionOfPost(ctx context.Context, ref blog.PostRef) (edition, error) {
	return s.editionOf(ctx, postTopic{s, blog.News{Post: ref}})
}

func (s *Service) topicOf(news blog.News) topic {
	switch news.Type {
	case blog.SubscribedNews, blog.UnsubscribedNews, blog.RequestNews:
		if news.Login.IsRemote() {
			return answerTopic{s, news}
		}
		return edgeTopic{s, news, "Follow"}
	case blog.BlockNews:
		return edgeTopic{s, news, "Block"}
	case blog.LikeNews, blog.UnlikeNews:
		return reactionTopic{s, news, "Like"}
	case blog.RepostNews:
		return reactionTopic{s, news, "Announce"}
	case blog.CommentNews, blog.CommentDeletedNews:
		return commentTopic{s, news}
	case blog.ReportNews:
		return flagTopic{s, news}
	case blog.ProfileNews, blog.MoveNews, blog.UserDeletedNews:
		return accountTopic{s, news}
	default:
		return postTopic{s, news}
	}
}

// Spread is the handler of blog.NewsToSpread. It stores a delivery for each inbox.
func (s *Service) Spread(ctx context.Context, event blog.Event) error {
	news, about := event.News, s.topicOf(event.News)
	// A report may be settled at once, so the store cannot tell whether it was made.
	if news.Type == blog.ReportNews && !event.Landed {
		return nil
	}
	defer s.spreading.Lock(about.key().Shelf)()
	var current edition
	if versioned, ok := about.(revocable); ok {
		var err error
		if current, err = s.advance(ctx, versioned, news); err != nil {
			return err
		}
		if !current.IsLive || isQuiet(news, current) {
			return nil
		}
	}
	audience, err := about.audience(ctx)
	if err != nil {
		return ignoreFinal(err)
	}
	// Those who are told will ask for the signer's key.
	if login := about.signer(); len(audience) > 0 && login != "" && news.Type != blog.UserDeletedNews {
		if err := s.config.Numbering.Publish(ctx, []blog.Login{login}); err != nil {
			return err
		}
	}
	return s.enqueue(ctx, audience, blog.Event{News: news, Edition: current.Number})
}

// isQuiet is true of an import's own news, and not of what its author does later.
func isQuiet(news blog.News, current edition) bool {
	return news.Imported && news.Type == blog.PostCreatedNews && current.Number == 0
}

// advance makes a topic's edition agree with the store. One that has narrowed is withdrawn too, since no server narrows what it has.
func (s *Service) advance(ctx context.Context, about revocable, news blog.News) (edition, error) {
	current, err := s.editionOf(ctx, about)
	if err != nil {
		return current, err
	}
	reach, err := about.reach(ctx)
	if err != nil {
		return current, err
	}
	store := func() error { return s.records.put(ctx, editionKey(about), about.signer(), forGood, current) }
	if current.IsLive && reach > current.Reach || current.IsOwed {
		current.IsLive, current.IsOwed = false, true
		if err := store(); err != nil {
			return current, err
		}
		if err := s.withdraw(ctx, about, news, current.Number); err != nil {
			return current, err
		}
		current.IsOwed = false
		if err := store(); err != nil {
			return current, err
		}
	}
	switch now := s.config.Now().UTC(); {
	case reach == blog.OnlyMe:
		return current, nil
	case current == never:
		if current = (edition{IsLive: true, AnnouncedAt: now}); isQuiet(news, current) {
			return current, nil
		}
	case !current.IsLive:
		current = edition{Number: max(current.Number+1, now.UnixMilli()), IsLive: true, AnnouncedAt: now}
	}
	current.Reach = reach
	return current, store()
}

// withdraw also tells the inboxes that were sent the edition, and have since left its audience.
func (s *Service) withdraw(ctx context.Context, about revocable, news blog.News, number int64) error {
	audience, err := about.audience(ctx)
	if err != nil {
		return ignoreFinal(err)
	}
	for record, err := range s.records.on(ctx, sentKey(about, number, "").Shelf) {
		if err != nil {
			return err
		}
		audience[record.Name] = ""
	}
	return s.enqueue(ctx, audience, blog.Event{News: news, Edition: number, Withdraws: true})
}

func (s *Service) enqueue(ctx context.Context, audience inboxes, delivery blog.Event) error {
	delivery.Kind = blog.DeliveryDue
	for delivery.Endpoint, delivery.Other = range audience {
		if err := s.config.Work.Enqueue(ctx, delivery); err != nil {
			return err
		}
	}
	return nil
}
