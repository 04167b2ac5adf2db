package federation

import (
	"context"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// deed is a Follow, a Block, a Like or an Announce. It is kept under its id, for an Undo that gives only that.
type deed struct {
	Verb   string `json:"verb,omitzero"`
	Object string `json:"object,omitzero"`
	// IsUndone marks one whose Undo came first.
	IsUndone bool `json:"undone,omitzero"`
}

func deedOf(activity object) deed {
	return deed{Verb: activity.Text("type"), Object: activity.One("object").ID()}
}

func (a arrival) deedKey(id string) blog.RecordKey { return shelf("deed", a.activityID(a.from.ID, id)) }

// do applies the activity, which is a deed.
func (a arrival) do(ctx context.Context) error {
	var known deed
	key, done := a.deedKey(a.activity.ID()), deedOf(a.activity)
	if _, err := a.records.load(ctx, key, &known); err != nil {
		return err
	}
	if known.IsUndone && a.activity.ID() != "" {
		return nil
	}
	if err := a.inOrder(ctx, done, func() error { return a.begin(ctx, done) }); err != nil {
		return err
	}
	return a.records.put(ctx, key, a.from.Login, longTime, done)
}

// undo matches what is embedded by its people, since Pixelfed cites another id than it sent.
func (a arrival) undo(ctx context.Context, activity object) error {
	key, done := a.deedKey(activity.ID()), deedOf(activity)
	var known deed
	isKnown, err := a.records.load(ctx, key, &known)
	if err != nil {
		return err
	}
	if done.Object == "" {
		done = known
	}
	if done.Object != "" {
		if err := ignoreFinal(a.inOrder(ctx, done, func() error { return a.end(ctx, done) })); err != nil {
			return err
		}
	}
	if isKnown {
		return nil
	}
	const mostLateness = 6 * time.Hour
	return a.records.put(ctx, key, a.from.Login, mostLateness, deed{IsUndone: true})
}

// inOrder passes over a task that has been overtaken by a later one on the same subject, as a retry may be.
func (a arrival) inOrder(ctx context.Context, subject deed, apply func() error) error {
	var last blog.ID
	key := shelf("order", a.activityID(a.from.ID, subject.Verb, subject.Object))
	if _, err := a.records.load(ctx, key, &last); err != nil {
		return err
	}
	if last.Compare(a.id) > 0 {
		return nil
	}
	if err := a.records.put(ctx, key, a.from.Login, retryTime, a.id); err != nil {
		return err
	}
	return apply()
}

func (a arrival) begin(ctx context.Context, done deed) error {
	switch done.Verb {
	case "Follow":
		return a.onPerson(ctx, done, a.subscribe)
	case "Block":
		return a.onPerson(ctx, done, a.config.Relations.Block)
	case "Like":
		return a.onPost(ctx, done, a.config.Reactions.Like)
	}
	return a.repost(ctx, done)
}

func (a arrival) end(ctx context.Context, done deed) error {
	switch done.Verb {
	case "Follow":
		return a.onPerson(ctx, done, a.unsubscribe)
	case "Block":
		return a.onPerson(ctx, done, a.config.Relations.Unblock)
	case "Like":
		return a.onPost(ctx, done, a.config.Reactions.Unlike)
	case "Announce":
		return a.onPost(ctx, done, a.config.Reactions.Unrepost)
	}
	return nil
}

func (a arrival) onPerson(ctx context.Context, done deed, act func(ctx context.Context, from, to blog.Login) error) error {
	login, err := a.ownUser(ctx, done.Object)
	if err != nil {
		return err
	}
	return act(ctx, a.from.Login, login)
}

func (a arrival) onPost(ctx context.Context, done deed, act func(context.Context, blog.User, blog.PostRef) error) error {
	if strings.HasPrefix(done.Object, a.at("comments/")) {
		return nil // Only posts are liked and reposted here.
	}
	ref, err := a.postAt(ctx, done.Object)
	if err != nil {
		return err
	}
	return act(ctx, a.user, ref)
}

// subscribe has the Follow answered whatever becomes of it, and even if it is a repeat.
func (a arrival) subscribe(ctx context.Context, follower, followed blog.Login) error {
	if !activitypub.SameOrigin(a.activity.ID(), a.from.ID) {
		return activitypub.Refusef("a Follow needs an id on its actor's server")
	}
	if _, err := a.config.Relations.Add(ctx, follower, followed); ignoreFinal(err) != nil {
		return err
	}
	if err := a.records.put(ctx, followKey(follower, followed), follower, forGood, follow{ID: a.activity.ID(), Arrival: a.id}); err != nil {
		return err
	}
	return a.config.Work.Enqueue(ctx, blog.Event{Kind: blog.NewsToSpread, News: blog.News{Type: blog.RequestNews, Login: follower, Other: followed}})
}

func (a arrival) unsubscribe(ctx context.Context, follower, followed blog.Login) error {
	if err := a.records.DeleteRecord(ctx, followKey(follower, followed)); err != nil {
		return err
	}
	return a.config.Relations.Remove(ctx, follower, followed)
}

// repost fetches a post that the site lacks only for someone who is followed here.
func (a arrival) repost(ctx context.Context, done deed) error {
	if _, isShared := audienceOf(a.activity, a.from.Followers); !isShared {
		return nil
	}
	isFollowed, err := a.isFollowed(ctx, a.from.Login)
	if err != nil {
		return err
	}
	kept, err := a.postAt(ctx, done.Object)
	if blog.IgnoreNotFound(err) != nil {
		return err
	}
	if kept.ID.IsZero() && isFollowed {
		note, err := a.fetch(ctx, done.Object)
		if err != nil {
			return err
		}
		if err := a.keepFetched(ctx, note, true); err != nil {
			return err
		}
	}
	return a.onPost(ctx, done, a.config.Reactions.Repost)
}

// takeAnswer applies an Accept or a Reject of a Follow. One that nobody here asked for changes nothing.
func (a arrival) takeAnswer(ctx context.Context, asked object) error {
	follower, err := a.askerOf(ctx, asked)
	if err != nil {
		return err
	}
	return a.inOrder(ctx, deed{Verb: "answer", Object: string(follower)}, func() error {
		if a.activity.Is("Reject") {
			return a.config.Relations.Remove(ctx, follower, a.from.Login)
		}
		if err := a.config.Relations.Approve(ctx, a.from.Login, follower); err != nil {
			return err
		}
		return a.config.Work.Enqueue(ctx, blog.Event{Kind: blog.FollowAccepted, Login: follower, Other: a.from.Login})
	})
}

// askerOf returns who here sent a Follow, which is embedded or else only named.
func (a arrival) askerOf(ctx context.Context, asked object) (blog.Login, error) {
	if asked.Is("Follow") {
		return a.ownUser(ctx, asked.One("actor").ID())
	}
	for _, relation := range following {
		for follower, err := range blog.WalkList(ctx, relation.To(a.from.Login), a.config.Store.Logins) {
			if err != nil {
				return "", err
			}
			about := edgeTopic{a.Service, blog.News{Login: follower, Other: a.from.Login}, "Follow"}
			current, err := a.editionOf(ctx, about)
			if err != nil {
				return "", err
			}
			if a.activityID(about.key(), current.Number) == asked.ID() {
				return follower, nil
			}
		}
	}
	return "", errNothing
}
