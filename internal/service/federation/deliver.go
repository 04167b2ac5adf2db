package federation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// sent is what an inbox last took of a topic.
type sent struct {
	Edition     int64  `json:"edition"`
	Version     string `json:"version,omitzero"`
	IsWithdrawn bool   `json:"withdrawn,omitzero"`
}

// sentKey is one for all the editions of a follow or a like, which servers match by their people, and so must get in order.
func sentKey(of topic, edition int64, inbox string) blog.RecordKey {
	if _, isPost := of.(postTopic); !isPost {
		edition = 0
	}
	return blog.RecordKey{Shelf: shelf("sent", of.key().Shelf, edition).Shelf, Name: inbox}
}

// delivery brings one inbox up to date on one topic.
type delivery struct {
	*Service
	blog.Event
	topic
	// last is nil if the inbox has had nothing.
	last *sent
}

// Deliver is the handler of blog.DeliveryDue.
func (s *Service) Deliver(ctx context.Context, event blog.Event) error {
	d := delivery{Service: s, Event: event, topic: s.topicOf(event.News)}
	return s.inTurn(ctx, activitypub.HostOf(d.Endpoint), func() error {
		defer s.sending.Lock(d.topic.key().Shelf + " " + d.Endpoint)()
		if _, err := s.records.load(ctx, sentKey(d.topic, d.Edition, d.Endpoint), &d.last); err != nil {
			return err
		}
		if d.Withdraws {
			return d.takeBack(ctx, d.Edition)
		}
		return d.bringUpToDate(ctx)
	})
}

// takeBack sends a withdrawal even of what the inbox was never sent, since its server may have fetched that.
func (d *delivery) takeBack(ctx context.Context, number int64) error {
	withdrawn := number
	switch {
	case d.last == nil:
	case d.last.Edition > number, d.last.Edition == number && d.last.IsWithdrawn:
		return nil
	case !d.last.IsWithdrawn:
		withdrawn = d.last.Edition
	}
	activity, err := d.topic.(revocable).withdrawal(ctx, withdrawn)
	if err != nil {
		return err
	}
	return d.send(ctx, activity, sent{Edition: number, IsWithdrawn: true})
}

func (d *delivery) bringUpToDate(ctx context.Context) error {
	to := reader{User: blog.User{Login: d.Other, Standing: blog.Active}, edition: d.Edition}
	if versioned, ok := d.topic.(revocable); ok {
		current, err := d.editionOf(ctx, versioned)
		if err != nil {
			return err
		}
		if !current.IsLive || current.Number != d.Edition {
			return nil
		}
		to.hasIt = d.config.Now().Sub(current.AnnouncedAt) > retryTime
	}
	if d.last != nil && d.last.Edition != d.Edition && !d.last.IsWithdrawn {
		if err := ignoreFinal(d.takeBack(ctx, d.last.Edition)); err != nil {
			return err
		}
	}
	wasSent := d.last != nil && d.last.Edition == d.Edition && !d.last.IsWithdrawn
	to.hasIt = to.hasIt || wasSent
	news, err := d.tellAnyone(ctx, to)
	if err != nil {
		return blog.IgnoreNotFound(err)
	}
	if news.activity == nil || wasSent && d.last.Version == news.version {
		return nil
	}
	return d.send(ctx, news.activity, sent{Edition: d.Edition, Version: news.version})
}

// tellAnyone looks for another reader behind the inbox if the first has lost sight of the topic.
func (d *delivery) tellAnyone(ctx context.Context, to reader) (told, error) {
	news, err := d.tell(ctx, to)
	if blog.CodeOf(err) != blog.NotFound {
		return news, err
	}
	audience, err := d.audience(ctx)
	if err != nil {
		return told{}, err
	}
	if to.Login = audience[d.Endpoint]; to.Login == "" || to.Login == d.Other {
		return told{}, nil
	}
	return d.tell(ctx, to)
}

func (d *delivery) send(ctx context.Context, activity object, done sent) error {
	signer, err := d.Service.signer(ctx, d.topic.signer())
	if err != nil {
		return err
	}
	if err := d.config.Client.Deliver(ctx, signer, d.Endpoint, activity); err != nil {
		return err
	}
	d.last = &done
	return d.records.put(context.WithoutCancel(ctx), sentKey(d.topic, d.Edition, d.Endpoint), d.topic.signer(), longTime, done)
}
