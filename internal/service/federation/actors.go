package federation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

// actor is what the site knows of a remote user besides their profile. All its addresses but Icon have its origin.
type actor struct {
	Login       blog.Login `json:"login"`
	ID          string     `json:"id"`
	Inbox       string     `json:"inbox"`
	SharedInbox string     `json:"shared_inbox,omitzero"`
	Outbox      string     `json:"outbox,omitzero"`
	Followers   string     `json:"followers,omitzero"`
	Icon        string     `json:"icon,omitzero"`
	Aliases     []string   `json:"aliases,omitzero"`
	// Keys are PEM, by their ids.
	Keys map[string]string `json:"keys"`
	// Since tells this stay from any before they were forgotten, whose posts' ids cannot be used again.
	Since     int64     `json:"since"`
	FetchedAt time.Time `json:"fetched_at"`
}

func (a actor) anyInbox() string { return cmp.Or(a.SharedInbox, a.Inbox) }

// actorOf fails with blog.NotFound for one who is not known.
func (s *Service) actorOf(ctx context.Context, login blog.Login) (known actor, _ error) {
	found, err := s.records.load(ctx, shelf("actor", login), &known)
	if err != nil {
		return known, err
	}
	if !found {
		return known, errNothing
	}
	return known, nil
}

// actorWith is actorOf by the id of the actor, or of one of its keys.
func (s *Service) actorWith(ctx context.Context, id string) (actor, error) {
	var login blog.Login
	if _, err := s.records.load(ctx, shelf("id", id), &login); err != nil {
		return actor{}, err
	}
	known, err := s.actorOf(ctx, login)
	if err != nil {
		return known, err
	}
	if known.ID != id && known.Keys[id] == "" {
		return actor{}, errNothing
	}
	return known, nil
}

// actorAt is actorWith that fetches one who is not known.
func (s *Service) actorAt(ctx context.Context, id string) (actor, error) {
	known, err := s.actorWith(ctx, id)
	if !errors.Is(err, errNothing) {
		return known, err
	}
	return s.fetchActor(ctx, id)
}

// fetchActor takes the id of an actor, or of one of its keys.
func (s *Service) fetchActor(ctx context.Context, id string) (actor, error) {
	document, err := s.fetch(ctx, id)
	if err != nil {
		return actor{}, err
	}
	if owner := document.One("owner").ID(); !document.IsActor() && activitypub.SameOrigin(owner, id) {
		if document, err = s.fetch(ctx, owner); err != nil {
			return actor{}, err
		}
	}
	return s.learn(ctx, document)
}

func parseActor(document object) (actor, error) {
	id := document.ID()
	own := func(address string) string {
		if activitypub.SameOrigin(address, id) {
			return address
		}
		return ""
	}
	const mostKeys, mostKeyBytes, mostAliases = 4, 4 << 10, 20
	parsed := actor{
		ID: id, Inbox: own(document.One("inbox").ID()), SharedInbox: own(document.One("endpoints").One("sharedInbox").ID()),
		Outbox: own(document.One("outbox").ID()), Followers: own(document.One("followers").ID()), Keys: map[string]string{},
	}
	if icon := document.One("icon").One("url").ID(); activitypub.HostOf(icon) != "" {
		parsed.Icon = icon
	}
	for _, alias := range document.IDs("alsoKnownAs") {
		if activitypub.HostOf(alias) != "" && len(parsed.Aliases) < mostAliases {
			parsed.Aliases = append(parsed.Aliases, alias)
		}
	}
	for _, key := range document.All("publicKey") {
		text := key.Text("publicKeyPem")
		if own(key.ID()) != "" && key.One("owner").ID() == id && len(text) <= mostKeyBytes && len(parsed.Keys) < mostKeys {
			parsed.Keys[key.ID()] = text
		}
	}
	if !document.IsActor() || parsed.Inbox == "" {
		return parsed, activitypub.Refusef("%.200q is no actor with an inbox on its own server", id)
	}
	return parsed, nil
}

// learn stores an actor that was fetched from its own id.
func (s *Service) learn(ctx context.Context, document object) (actor, error) {
	fresh, err := parseActor(document)
	if err != nil {
		return fresh, err
	}
	defer s.learning.Lock(fresh.ID)()
	old, err := s.actorWith(ctx, fresh.ID)
	if blog.IgnoreNotFound(err) != nil {
		return fresh, err
	}
	if old.ID != fresh.ID {
		if old, err = s.admitActor(ctx, document); err != nil {
			return fresh, err
		}
	}
	fresh.Login, fresh.Since, fresh.FetchedAt = old.Login, old.Since, s.config.Now().UTC()
	profile := blog.User{
		Login: fresh.Login, DisplayName: blog.CleanName(clipped(document.Text("name"), blog.MaxDisplayNameLength)),
		Bio: clipped(plainText(document.Text("summary"), fresh.Login.Host()), blog.MaxBioLength),
	}
	if joined := document.Time("published"); joined.Unix() > 0 && joined.Before(fresh.FetchedAt) {
		profile.JoinedAt = joined.Truncate(time.Second)
	}
	if err := s.config.Accounts.PutRemote(ctx, profile); err != nil {
		return fresh, err
	}
	if err := s.storeActor(ctx, fresh); err != nil {
		return fresh, err
	}
	if fresh.Icon == old.Icon {
		return fresh, nil
	}
	return fresh, s.config.Work.Enqueue(ctx, blog.Event{Kind: blog.AvatarChanged, Login: fresh.Login})
}

func (s *Service) storeActor(ctx context.Context, known actor) error {
	writes := []error{
		s.records.put(ctx, blog.RecordKey{Shelf: inboxesShelf, Name: activitypub.HostOf(known.ID)}, "", forGood, known.anyInbox()),
		s.records.put(ctx, shelf("actor", known.Login), known.Login, forGood, known),
		s.records.put(ctx, shelf("id", known.ID), known.Login, forGood, known.Login),
	}
	for id := range known.Keys {
		writes = append(writes, s.records.put(ctx, shelf("id", id), known.Login, forGood, known.Login))
	}
	return errors.Join(writes...)
}

// newActors bounds what one registered domain can make the site store.
var newActors = ratelimit.Rule{Limit: 1000, Window: time.Hour}

// registeredDomain is what one owner has, with all the names below it.
func registeredDomain(host string) string {
	domain, _ := publicsuffix.EffectiveTLDPlusOne(withoutPort(host)) // An IP address, or a name of one word, has none.
	return cmp.Or(domain, host)
}

// within counts something against the registered domain of a host.
func (s *Service) within(ctx context.Context, what string, rule ratelimit.Rule, host string) error {
	if !s.config.Limiter.Take(ctx, what+":"+registeredDomain(host), rule).Allowed {
		return blog.Errorf(blog.RateLimited, "too much that is new has come from %q; try again later", host)
	}
	return nil
}

// admitActor returns the Login and the Since of one who is not known.
func (s *Service) admitActor(ctx context.Context, document object) (actor, error) {
	host := activitypub.HostOf(document.ID())
	if err := s.within(ctx, "actors", newActors, host); err != nil {
		return actor{}, err
	}
	claimed, err := blog.ParseAnyLogin(document.Text("preferredUsername") + "@" + host)
	if err != nil {
		return actor{}, err
	}
	login, err := s.confirm(ctx, claimed, document.ID())
	if err != nil {
		return actor{}, err
	}
	former, err := s.actorOf(ctx, login)
	if blog.IgnoreNotFound(err) != nil {
		return actor{}, err
	}
	// Its server has given the name to someone else, who must inherit nothing.
	if former.ID != "" && former.ID != document.ID() {
		if err := s.forget(ctx, login); err != nil {
			return actor{}, err
		}
	}
	admitted := actor{Login: login, Since: s.config.Now().UnixMilli()}
	if claimed == login {
		return admitted, nil
	}
	return admitted, s.config.Accounts.AddSpelling(ctx, claimed, login)
}

// confirm returns the login by which WebFinger leads to an actor. A server may prefer another domain, which must then agree.
func (s *Service) confirm(ctx context.Context, claimed blog.Login, id string) (blog.Login, error) {
	for range 2 {
		found, subject, err := s.config.Client.Finger(ctx, claimed)
		if err != nil {
			return "", err
		}
		if found != id || slices.Contains([]string{"", s.host}, subject.Host()) {
			break
		}
		if subject == claimed {
			return claimed, nil
		}
		claimed = subject
	}
	return "", activitypub.Refusef("%s does not lead to %.200q", claimed, id)
}

// FetchAvatar is the handler of blog.AvatarChanged.
func (s *Service) FetchAvatar(ctx context.Context, event blog.Event) error {
	return s.inTurn(ctx, event.Login.Host(), func() error {
		known, err := s.actorOf(ctx, event.Login)
		if err != nil {
			return err
		}
		user := blog.User{Login: known.Login}
		if known.Icon == "" {
			return s.config.Accounts.RemoveAvatar(ctx, user, user.Login)
		}
		data, err := s.config.Client.Picture(ctx, known.Icon)
		if err != nil {
			return err
		}
		return s.config.Accounts.SetAvatar(ctx, user, user.Login, data)
	})
}

// forget removes all that a remote user has here. Their actor goes last, so that a retry still finds them.
func (s *Service) forget(ctx context.Context, login blog.Login) error {
	for _, erase := range []func(context.Context, blog.Login) error{
		s.config.Accounts.ForgetRemote, s.config.Relations.EndAllOf, s.config.Reactions.EraseAllBy, s.config.Posts.EraseAllBy,
	} {
		if err := erase(ctx, login); err != nil {
			return err
		}
	}
	if err := s.config.Store.SetTerms(ctx, login, nil); err != nil {
		return err
	}
	return s.records.DeleteRecord(ctx, shelf("actor", login))
}
