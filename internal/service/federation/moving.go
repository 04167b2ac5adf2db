package federation

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/relation"
)

// Moves are the account that is moving to one of the site's, and the one to which that has moved. Either may be zero.
type Moves struct {
	From Other `json:"from,omitzero"`
	To   Other `json:"to,omitzero"`
}

// Other is an account elsewhere.
type Other struct {
	Login blog.Login `json:"login"`
	ID    string     `json:"id"`
}

func (s *Service) movesOf(ctx context.Context, login blog.Login) (moves Moves, _ error) {
	_, err := s.records.load(ctx, shelf("moves", login), &moves)
	return moves, err
}

// Moves returns the owner's. It is shown with their address, which must then lead to them.
func (s *Service) Moves(ctx context.Context, owner blog.User) (Moves, error) {
	if err := s.config.Numbering.Publish(ctx, []blog.Login{owner.Login}); err != nil {
		return Moves{}, err
	}
	return s.movesOf(ctx, owner.Login)
}

func (s *Service) changeMoves(ctx context.Context, news blog.News, change func(*Moves)) error {
	moves, err := s.movesOf(ctx, news.Login)
	if err != nil {
		return err
	}
	change(&moves)
	return s.config.Outbox.Tell(ctx, news, func() error { return s.records.put(ctx, shelf("moves", news.Login), news.Login, forGood, moves) })
}

// findOther returns the remote account that someone has typed, as its server gives it now.
func (s *Service) findOther(ctx context.Context, typed string) (actor, error) {
	found, err := s.Find(ctx, typed)
	if blog.IgnoreNotFound(err) != nil {
		return actor{}, err
	}
	if !found.Author.IsRemote() || !found.ID.IsZero() {
		return actor{}, blog.Errorf(blog.UnknownLogin, "no other server has %.80q; write an account as name@example.com", typed)
	}
	known, err := s.actorOf(ctx, found.Author)
	if err != nil {
		return known, err
	}
	fresh, err := s.fetchActor(ctx, known.ID)
	return fresh, blog.Outage("their server", err)
}

// Expect names the account that may move its followers to the owner's, or with an empty text none.
func (s *Service) Expect(ctx context.Context, owner blog.User, typed string) (err error) {
	var old actor
	if strings.TrimSpace(typed) != "" {
		if old, err = s.findOther(ctx, typed); err != nil {
			return err
		}
	}
	return s.changeMoves(ctx, blog.News{Type: blog.ProfileNews, Login: owner.Login}, func(moves *Moves) {
		// Whoever moves back has not moved away.
		if moves.From = (Other{old.Login, old.ID}); moves.To == moves.From {
			moves.To = Other{}
		}
	})
}

// Move sends the owner's followers to an account that has named the owner's as its alias. Their posts stay. Repeating it is harmless.
func (s *Service) Move(ctx context.Context, owner blog.User, typed string) error {
	target, err := s.findOther(ctx, typed)
	if err != nil {
		return err
	}
	if !slices.Contains(target.Aliases, s.actorID(owner.Login)) {
		return blog.Errorf(blog.Forbidden, "first add %s as an alias in the settings of %s", s.AddressOf(owner.Login), target.Login)
	}
	if err := s.changeMoves(ctx, blog.News{Type: blog.MoveNews, Login: owner.Login}, func(moves *Moves) { moves.To = Other{target.Login, target.ID} }); err != nil {
		return err
	}
	return s.moveFollowers(context.WithoutCancel(ctx), owner.Login, target.Login)
}

// aliasesAt returns whom an id names, here or elsewhere, and the accounts that they now say are theirs too.
func (s *Service) aliasesAt(ctx context.Context, id string) (blog.Login, []string, error) {
	if !s.isOwn(id) {
		fresh, err := s.fetchActor(ctx, id)
		return fresh.Login, fresh.Aliases, err
	}
	login, err := s.ownUser(ctx, id)
	if err != nil {
		return "", nil, err
	}
	moves, err := s.movesOf(ctx, login)
	return login, []string{moves.From.ID}, err
}

// move applies another's Move, once its target has agreed.
func (a arrival) move(ctx context.Context) error {
	id := a.activity.One("target").ID()
	target, aliases, err := a.aliasesAt(ctx, id)
	if err != nil {
		return err
	}
	if a.activity.One("object").ID() != a.from.ID || target == a.from.Login || !slices.Contains(aliases, a.from.ID) {
		return activitypub.Refusef("%s has not named %s as its alias", target, a.from.Login)
	}
	return a.moveFollowers(ctx, a.from.Login, target)
}

// moveFollowers has the site's people block, mute and follow the new account as they did the old.
func (s *Service) moveFollowers(ctx context.Context, old, target blog.Login) error {
	refollow := func(ctx context.Context, follower, target blog.Login) error {
		if _, err := s.config.Relations.Add(ctx, follower, target); err != nil {
			return err
		}
		return s.config.Relations.Remove(ctx, follower, old)
	}
	for _, step := range []struct {
		relation blog.Relation
		carry    func(ctx context.Context, from, to blog.Login) error
	}{{blog.Block, s.config.Relations.Block}, {blog.Mute, s.config.Relations.Mute}, {blog.Subscription, refollow}} {
		for login, err := range blog.WalkList(ctx, step.relation.To(old), s.config.Store.Logins) {
			if err != nil {
				return err
			}
			if login.IsRemote() || login == old || login == target {
				continue
			}
			if err := ignoreFinal(step.carry(ctx, login, target)); err != nil {
				return err
			}
		}
	}
	return nil
}

// FollowAll has the follower subscribe to each of some people, in the background.
func (s *Service) FollowAll(ctx context.Context, follower blog.User, people []blog.Login) error {
	var list []byte
	for _, login := range people {
		list = append(append(list, login...), '\n')
	}
	if len(people) > relation.Limit || len(list) > maxListBytes {
		return blog.Errorf(blog.TooLarge, "the list is too long; send it in parts of %d people", maxListBytes/usualAddressBytes)
	}
	return s.config.Work.Enqueue(ctx, blog.Event{Kind: blog.ListToFollow, Login: follower.Login, ID: blog.NewID(s.config.Now()), Body: list})
}

// maxListBytes keeps a list's task within a line of a backup.
const maxListBytes, usualAddressBytes = 320_000, 64

// FollowEach is the handler of blog.ListToFollow. It spaces the people out, so that a long list floods nobody.
func (s *Service) FollowEach(ctx context.Context, event blog.Event) error {
	const pause = 200 * time.Millisecond
	due := time.Now()
	for address := range strings.FieldsSeq(string(event.Body)) {
		if err := s.config.Work.Later(ctx, due, event.ID, blog.Event{Kind: blog.AddressToFollow, Login: event.Login, Other: blog.Login(address)}); err != nil {
			return err
		}
		due = due.Add(pause)
	}
	return nil
}

// Follow is the handler of blog.AddressToFollow.
func (s *Service) Follow(ctx context.Context, event blog.Event) error {
	return s.inTurn(ctx, event.Other.Host(), func() error {
		found, err := s.Find(ctx, string(event.Other))
		if err == nil {
			_, err = s.config.Relations.Add(ctx, event.Login, found.Author)
		}
		return err
	})
}
