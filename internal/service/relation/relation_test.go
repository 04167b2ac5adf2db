package relation_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func setPrivate(ctx context.Context, s *app.Site, login blog.Login, private bool) error {
	_, err := s.Accounts.EditProfile(ctx, blog.User{Login: login}, login, account.ProfileEdit{Private: &private})
	return err
}

func subscribe(ctx context.Context, s *app.Site, reader, author blog.Login) error {
	_, err := s.Relations.Add(ctx, reader, author)
	return err
}

// edges names the relations that lead from one user to another.
func edges(t *testing.T, s store.Store, from, to blog.Login) string {
	var names []string
	for _, kind := range blog.Relations {
		listed, err := s.Logins(t.Context(), kind.To(to), "", 99)
		testenv.Check(t, err)
		has, err := s.HasEdge(t.Context(), kind.From(from).Edge(to))
		if err != nil || has != slices.Contains(listed, from) {
			t.Fatalf("the two sides of a %s disagree (%v)", kind, err)
		}
		if has {
			names = append(names, string(kind))
		}
	}
	return strings.Join(names, " ")
}

func TestEachActionLeavesTheRightEdges(t *testing.T) {
	s, ctx := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "ada", "bob"), t.Context()
	r, ada := s.Relations, blog.User{Login: "ada"}
	bobSubscribes := func() error { return subscribe(ctx, s, "bob", "ada") }
	for _, step := range []struct {
		name    string
		do      func() error
		refusal blog.Code
		// bobs are his edges to her afterwards.
		bobs string
	}{
		{"he subscribes", bobSubscribes, "", "subscription"},
		{"she goes private", func() error { return setPrivate(ctx, s, "ada", true) }, "", "subscription"},
		{"he repeats it", bobSubscribes, "", "subscription"},
		{"she lifts no block", func() error { return r.Unblock(ctx, "ada", "bob") }, "", "subscription"},
		{"she removes him", func() error { return r.RemoveFollower(ctx, ada, "ada", "bob") }, "", ""},
		{"she approves unasked", func() error { return r.Approve(ctx, "ada", "bob") }, blog.NotFound, ""},
		{"he asks", bobSubscribes, "", "request"},
		{"he withdraws", func() error { return r.Remove(ctx, "bob", "ada") }, "", ""},
		{"he asks", bobSubscribes, "", "request"},
		{"she declines", func() error { return r.Decline(ctx, "ada", "bob") }, "", ""},
		{"he asks", bobSubscribes, "", "request"},
		{"she blocks", func() error { return r.Block(ctx, "ada", "bob") }, "", ""},
		{"he asks", bobSubscribes, blog.Forbidden, ""},
		{"she subscribes", func() error { return subscribe(ctx, s, "ada", "bob") }, blog.Forbidden, ""},
		{"she unblocks", func() error { return r.Unblock(ctx, "ada", "bob") }, "", ""},
		{"he asks", bobSubscribes, "", "request"},
		{"she goes public", func() error { return setPrivate(ctx, s, "ada", false) }, "", "subscription"},
		{"she approves again", func() error { return r.Approve(ctx, "ada", "bob") }, "", "subscription"},
		{"he mutes", func() error { return r.Mute(ctx, "bob", "ada") }, "", "mute subscription"},
		{"he blocks", func() error { return r.Block(ctx, "bob", "ada") }, "", "block mute"},
	} {
		testenv.WantCode(t, step.name, step.do(), step.refusal)
		if got := edges(t, s.Store, "bob", "ada"); got != step.bobs {
			t.Fatalf("after %s he has %q, want %q", step.name, got, step.bobs)
		}
	}
}

// racingStore lets another request run in full just before its next write of an edge.
type racingStore struct {
	store.Store
	rival func()
}

func (r *racingStore) AddEdge(ctx context.Context, edge blog.Edge) error {
	if rival := r.rival; rival != nil {
		r.rival = nil
		rival()
	}
	return r.Store.AddEdge(ctx, edge)
}

func TestASubscriptionLosesToWhatLandsBetweenItsCheckAndItsWrite(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		racing, ctx := &racingStore{Store: database}, t.Context()
		here, there := apptest.Services(t, racing, app.Options{}, "bob"), apptest.Services(t, database, app.Options{})
		for author, race := range map[blog.Login]struct {
			private bool
			rival   func(author blog.Login) error
			refusal blog.Code
			bobs    string
		}{
			"blocks":           {false, func(a blog.Login) error { return there.Relations.Block(ctx, a, "bob") }, blog.Forbidden, ""},
			"blocks-a-request": {true, func(a blog.Login) error { return there.Relations.Block(ctx, a, "bob") }, blog.Forbidden, ""},
			"goes-private":     {false, func(a blog.Login) error { return setPrivate(ctx, there, a, true) }, "", "request"},
			"goes-public":      {true, func(a blog.Login) error { return setPrivate(ctx, there, a, false) }, "", "subscription"},
		} {
			_, err := there.Accounts.AddWithoutPassword(ctx, author)
			testenv.Check(t, errors.Join(err, setPrivate(ctx, there, author, race.private)))
			racing.rival = func() { testenv.Check(t, race.rival(author)) }
			testenv.WantCode(t, string(author), subscribe(ctx, here, "bob", author), race.refusal)
			if got := edges(t, database, "bob", author); got != race.bobs {
				t.Errorf("when the author %s he has %q, want %q", author, got, race.bobs)
			}
		}
	})
}

func TestABlockOrAMuteThatRacesADeletionLeavesNothing(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		racing, ctx := &racingStore{Store: database}, t.Context()
		here, there := apptest.Services(t, racing, app.Options{}, "bob", "blocked", "muted"), apptest.Services(t, database, app.Options{})
		for other, act := range map[blog.Login]func(context.Context, blog.Login, blog.Login) error{"blocked": here.Relations.Block, "muted": here.Relations.Mute} {
			racing.rival = func() { testenv.Check(t, there.Accounts.Delete(ctx, blog.Operator, other)) }
			testenv.WantCode(t, string(other), act(ctx, "bob", other), blog.NotFound)
			if got := edges(t, database, "bob", other); got != "" {
				t.Errorf("he has %q to a deleted account", got)
			}
		}
	})
}

func TestABlockBeatsConcurrentSubscriptions(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		here, there, ctx := apptest.Services(t, database, app.Options{}, "ada"), apptest.Services(t, database, app.Options{}), t.Context()
		for i := range 20 {
			reader := blog.Login(fmt.Sprint("reader", i))
			_, err := here.Accounts.AddWithoutPassword(ctx, reader)
			testenv.Check(t, err)
			errs := testenv.Concurrently(2, func(who int) error {
				if who == 0 {
					return here.Relations.Block(ctx, "ada", reader)
				}
				return subscribe(ctx, there, reader, "ada")
			})
			if got := edges(t, database, reader, "ada"); got != "" || errs[0] != nil {
				t.Errorf("a blocked reader has %q (%v)", got, errs)
			}
		}
	})
}

// countingStore starts each reader near the limit, and notes how often it is asked to count.
type countingStore struct {
	store.Store
	room, counts int
}

func (c *countingStore) CountLogins(ctx context.Context, list blog.List) (int, error) {
	c.counts++
	count, err := c.Store.CountLogins(ctx, list)
	return count + relation.Limit - c.room, err
}

func TestTheLastSubscriptionsCountNothingAndTheLimitStillHolds(t *testing.T) {
	counting := &countingStore{Store: testenv.OpenSQLite(t, t.TempDir()), room: 3}
	s, ctx := apptest.Services(t, counting, app.Options{}, "ada", "a", "b", "c", "d"), t.Context()
	for _, author := range []blog.Login{"a", "b", "c"} {
		testenv.Check(t, subscribe(ctx, s, "ada", author))
	}
	if counting.counts != 1 {
		t.Errorf("three subscriptions counted %d times, want once", counting.counts)
	}
	testenv.WantCode(t, "one too many", subscribe(ctx, s, "ada", "d"), blog.SubscriptionLimit)
	testenv.Check(t, subscribe(ctx, s, "ada", "a"))
	testenv.Check(t, s.Relations.Remove(ctx, "ada", "a"))
	testenv.Check(t, subscribe(ctx, s, "ada", "d"))
}

func TestNobodyIsToldWhoBlocksThemOrWhomOthersBlock(t *testing.T) {
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "ada", "bob")
	for _, list := range []blog.List{blog.Block.To("ada"), blog.Mute.To("ada"), blog.Block.From("bob"), blog.Mute.From("bob"), blog.Request.To("bob")} {
		_, err := blog.Collect(s.Relations.List(t.Context(), blog.User{Login: "ada", Standing: blog.Active, Role: blog.Admin}, list, ""))
		testenv.WantCode(t, fmt.Sprint(list), err, blog.Forbidden)
	}
}
