package federation

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

var errUnsigned = blog.Errorf(blog.Unauthenticated, "the signature is not that of the key which it names")

// Receive checks who sent an activity, and stores it to be applied.
func (s *Service) Receive(ctx context.Context, signature activitypub.Signature, body []byte) error {
	activity, err := activitypub.Parse(body)
	if err != nil {
		return blog.Errorf(blog.InvalidParameter, "the body is no activity")
	}
	if err := s.config.Domains.Admit(ctx, activitypub.HostOf(signature.KeyID)); err != nil {
		return err
	}
	sender, err := s.actorWith(ctx, signature.KeyID)
	if blog.IgnoreNotFound(err) != nil {
		return err
	}
	// Mastodon tells every server of a deletion, when the key can no longer be had.
	if sender.ID == "" && activity.Is("Delete") && activity.One("object").ID() == activity.One("actor").ID() {
		return nil
	}
	if !signature.IsBy(sender.Keys[signature.KeyID]) {
		if sender, err = s.withNewKey(ctx, signature, sender); err != nil {
			return err
		}
	}
	if err := s.config.Domains.Admit(ctx, sender.Login.Host()); err != nil {
		return err
	}
	return s.config.Work.Enqueue(ctx, blog.Event{Kind: blog.ActivityArrived, Login: sender.Login, ID: blog.NewID(s.config.Now()), Body: body})
}

// withNewKey returns the signer of a request, if a key that the site does not have yet is theirs.
func (s *Service) withNewKey(ctx context.Context, signature activitypub.Signature, known actor) (actor, error) {
	// Otherwise anyone could make the site call a server as often as they liked.
	const leastPause = time.Minute
	if s.config.Now().Sub(known.FetchedAt) < leastPause {
		return known, errUnsigned
	}
	fresh, err := s.fetchActor(ctx, signature.KeyID)
	switch {
	case isFinal(err):
		return fresh, blog.Recode(errUnsigned, blog.Unauthenticated, err)
	case err != nil:
		return fresh, blog.Outage("the key's server", err)
	case !signature.IsBy(fresh.Keys[signature.KeyID]):
		return fresh, errUnsigned
	}
	return fresh, nil
}

// Viewer returns who signed a request to read, or a stranger. It fetches no key, since whoever may see more than a stranger is known.
func (s *Service) Viewer(ctx context.Context, signature activitypub.Signature) (blog.User, error) {
	if signature.KeyID == "" {
		return blog.User{}, nil
	}
	if err := s.config.Domains.Admit(ctx, activitypub.HostOf(signature.KeyID)); err != nil {
		return blog.User{}, err
	}
	signer, err := s.actorWith(ctx, signature.KeyID)
	if !signature.IsBy(signer.Keys[signature.KeyID]) {
		return blog.User{}, blog.IgnoreNotFound(err)
	}
	user, err := s.config.Accounts.Find(ctx, signer.Login)
	if !user.IsActive() {
		return blog.User{}, err
	}
	return user, err
}

// arrival is an activity that its actor is known to have sent.
type arrival struct {
	*Service
	activity object
	from     actor
	user     blog.User
	// id tells when it came.
	id blog.ID
}

// Apply is the handler of blog.ActivityArrived.
func (s *Service) Apply(ctx context.Context, event blog.Event) error {
	activity, err := activitypub.Parse(event.Body)
	if err != nil {
		return err
	}
	return s.inTurn(ctx, "from "+registeredDomain(event.Login.Host()), func() (err error) {
		defer s.applying.Lock(event.Login)()
		a := arrival{Service: s, activity: activity, id: event.ID}
		if a.from, err = s.actorOf(ctx, event.Login); err != nil {
			return err
		}
		if a.user, err = s.config.Accounts.Find(ctx, event.Login); err != nil {
			return err
		}
		switch isOwn := activity.One("actor").ID() == a.from.ID; {
		case a.user.Standing == blog.OnSuspension:
			return nil
		case isOwn && activity.Is("Delete") && activity.One("object").ID() == a.from.ID:
			return s.forget(ctx, a.from.Login)
		case !a.user.IsActive():
			return nil
		case isOwn:
			return a.apply(ctx)
		}
		return a.applyForwarded(ctx)
	})
}

func (a arrival) apply(ctx context.Context) error {
	switch about := a.activity.One("object"); a.activity.Text("type") {
	case "Create", "Update":
		if about.ID() == a.from.ID {
			_, err := a.fetchActor(ctx, a.from.ID)
			return err
		}
		if about.Text("type") == "" {
			return a.refetch(ctx, about.ID())
		}
		return a.keep(ctx, about, a.from, false)
	case "Delete":
		return a.erase(ctx, about.ID(), a.from)
	case "Follow", "Block", "Like", "Announce":
		return a.do(ctx)
	case "Undo":
		return a.undo(ctx, about)
	case "Accept", "Reject":
		return a.takeAnswer(ctx, about)
	case "Flag":
		return a.report(ctx)
	case "Move":
		return a.move(ctx)
	}
	return nil
}

// applyForwarded takes another's activity only as a hint, and asks the origin of its object.
func (a arrival) applyForwarded(ctx context.Context) error {
	switch id := a.activity.One("object").ID(); a.activity.Text("type") {
	case "Create", "Update":
		return a.refetch(ctx, id)
	case "Delete":
		return a.eraseIfGone(ctx, id)
	}
	return nil
}
