package federation

import (
	"context"
	"encoding/json"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// edgeTopic is a Follow or a Block, by one of the site's people, of someone elsewhere.
type edgeTopic struct {
	*Service
	news blog.News
	verb string
}

func (t edgeTopic) key() blog.RecordKey { return shelf(t.verb, t.news.Login, t.news.Other) }
func (t edgeTopic) signer() blog.Login  { return t.news.Login }
func (edgeTopic) unrecorded() edition   { return edition{} }

func (t edgeTopic) reach(ctx context.Context) (blog.Visibility, error) {
	relation, err := t.relationOf(ctx, t.news, map[string][]blog.Relation{"Follow": following, "Block": {blog.Block}}[t.verb])
	return standing(relation != ""), err
}

// following has the request first, since an approval removes that last.
var following = []blog.Relation{blog.Request, blog.Subscription}

// relationOf returns the first of some relations that the people of some news have, or "".
func (s *Service) relationOf(ctx context.Context, news blog.News, relations []blog.Relation) (blog.Relation, error) {
	for _, relation := range relations {
		stands, err := s.config.Store.HasEdge(ctx, relation.From(news.Login).Edge(news.Other))
		if err != nil {
			return "", err
		}
		if stands {
			return relation, nil
		}
	}
	return "", nil
}

func (t edgeTopic) audience(ctx context.Context) (inboxes, error) {
	return t.ownInbox(ctx, t.news.Other)
}

func (t edgeTopic) tell(ctx context.Context, to reader) (told, error) {
	other, err := t.idOf(ctx, t.news.Other)
	return told{activity: object{"id": t.activityID(t.key(), to.edition), "type": t.verb, "actor": t.actorID(t.news.Login), "object": other, "to": []string{other}}}, err
}

func (t edgeTopic) withdrawal(ctx context.Context, edition int64) (object, error) {
	news, err := t.tell(ctx, reader{edition: edition})
	return t.undoing(news.activity), err
}

// follow is the last Follow by which a remote user asked for one of the site's people.
type follow struct {
	ID string `json:"id"`
	// Arrival differs each time, so that one that is repeated is answered again.
	Arrival blog.ID `json:"arrival"`
}

func followKey(follower, followed blog.Login) blog.RecordKey {
	return shelf("asked", follower, followed)
}

// answerTopic is the Accept or the Reject of that.
type answerTopic struct {
	*Service
	news blog.News
}

func (t answerTopic) key() blog.RecordKey { return shelf("answer", t.news.Login, t.news.Other) }
func (t answerTopic) signer() blog.Login  { return t.news.Other }

func (t answerTopic) audience(ctx context.Context) (inboxes, error) {
	return t.ownInbox(ctx, t.news.Login)
}

func (t answerTopic) tell(ctx context.Context, _ reader) (told, error) {
	var asked follow
	if found, err := t.records.load(ctx, followKey(t.news.Login, t.news.Other), &asked); !found {
		return told{}, err
	}
	relation, err := t.relationOf(ctx, t.news, following)
	if err != nil {
		return told{}, err
	}
	verb, isAnswered := map[blog.Relation]string{blog.Subscription: "Accept", "": "Reject"}[relation]
	if !isAnswered {
		return told{}, nil
	}
	follower, err := t.idOf(ctx, t.news.Login)
	id, followed := t.activityID(verb, t.key(), asked.Arrival), t.actorID(t.news.Other)
	return told{version: id, activity: object{
		"id": id, "type": verb, "actor": followed, "to": []string{follower},
		"object": object{"id": asked.ID, "type": "Follow", "actor": follower, "object": followed},
	}}, err
}

// accountTopic is the profile of one of the site's people, their move, or their deletion.
type accountTopic struct {
	*Service
	news blog.News
}

func (t accountTopic) key() blog.RecordKey { return shelf(t.news.Type, t.news.Login) }
func (t accountTopic) signer() blog.Login  { return t.news.Login }

// audience is every server that is known for a deletion, since the account's followers are erased with it.
func (t accountTopic) audience(ctx context.Context) (inboxes, error) {
	if t.news.Type != blog.UserDeletedNews {
		return t.followersInboxes(ctx, t.news.Login)
	}
	to := inboxes{}
	for record, err := range t.records.on(ctx, inboxesShelf) {
		if err != nil {
			return nil, err
		}
		var inbox string
		if err := json.Unmarshal([]byte(record.Body), &inbox); err != nil {
			return nil, err
		}
		to[inbox] = ""
	}
	return to, nil
}

func (t accountTopic) tell(ctx context.Context, _ reader) (told, error) {
	id := t.actorID(t.news.Login)
	if t.news.Type == blog.UserDeletedNews {
		user, err := t.config.Accounts.Find(ctx, t.news.Login)
		if user.Exists() {
			return told{}, nil
		}
		return told{activity: t.deletion(t.news.Login, object{"id": id, "type": "Person"})}, err
	}
	person, err := t.Actor(ctx, t.news.Login)
	if err != nil {
		return told{}, ignoreFinal(err)
	}
	version := t.activityID(person)
	activity := object{"id": t.activityID(t.news.ID, version), "actor": id, "to": []string{activitypub.Public}}
	switch target := person.Text("movedTo"); {
	case t.news.Type == blog.ProfileNews:
		activity["type"], activity["object"] = "Update", person
	case t.news.Type == blog.MoveNews && target != "":
		activity["type"], activity["object"], activity["target"], version = "Move", id, target, t.news.ID.String()
	default:
		return told{}, nil
	}
	return told{activity, version}, nil
}

// flagTopic is a report of someone elsewhere. It comes from the site and has no reason, so that nothing gives the reporter away.
type flagTopic struct {
	*Service
	news blog.News
}

func (t flagTopic) key() blog.RecordKey { return shelf("Flag", t.news.Item) }
func (flagTopic) signer() blog.Login    { return "" }

func (t flagTopic) audience(ctx context.Context) (inboxes, error) {
	return t.ownInbox(ctx, t.news.Other)
}

func (t flagTopic) tell(ctx context.Context, _ reader) (told, error) {
	accused, err := t.idOf(ctx, t.news.Other)
	if err != nil {
		return told{}, err
	}
	about := []string{accused}
	if t.news.Post.Author == t.news.Other && !t.news.Post.ID.IsZero() {
		var post string
		if post, err = t.idOfPost(ctx, t.news.Post); post != "" {
			about = append(about, post)
		}
	}
	return told{activity: object{"id": t.activityID(t.key()), "type": "Flag", "actor": t.actorID(""), "object": about, "content": ""}}, blog.IgnoreNotFound(err)
}
