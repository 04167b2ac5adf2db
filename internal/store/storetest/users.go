package storetest

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var userTests = []test{
	{"a user comes back whole, and is replaced only at the right revision", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		same(t, "before sign-up", must(s.User(ctx, "зоя")), blog.User{})
		user := blog.User{
			Login: "зоя", DisplayName: "Зоя '🎈'", Bio: "one\r\ntwo; --", Role: blog.Admin, Standing: blog.OnSuspension,
			PasswordHash: "$hash", TokenGeneration: 3, SparedToken: blog.TokenHash{1, 31: 2}, Revision: 7,
			JoinedAt: idAt(0).Time(), Trusted: true,
			Private: true, ReservedFor: "zoe", ResetCode: blog.HashSecret("code"), ResetExpiresAt: idAt(1).Time(), GatewayID: blog.HashSecret("id"),
		}
		same(t, "created", must(s.CreateUser(ctx, user)), true)
		same(t, "stored", must(s.User(ctx, "зоя")), user)

		emptied := blog.User{Login: "зоя", Standing: blog.Deleted, Revision: 8}
		same(t, "replaced at a wrong revision", must(s.ReplaceUser(ctx, emptied, 6)), false)
		same(t, "replaced", must(s.ReplaceUser(ctx, emptied, 7)), true)
		same(t, "stored", must(s.User(ctx, "зоя")), emptied)
		same(t, "a deleted login given out again", must(s.CreateUser(ctx, testenv.StoredUser("зоя"))), false)
		same(t, "replaced nobody", must(s.ReplaceUser(ctx, testenv.StoredUser("nobody"), 0)), false)
	}},

	{"of concurrent creations one wins", func(t *testing.T, s store.Store) {
		var wins atomic.Int32
		var rivals sync.WaitGroup
		for range 8 {
			rivals.Go(func() {
				if must(s.CreateUser(t.Context(), testenv.StoredUser("bob"))) {
					wins.Add(1)
				}
			})
		}
		rivals.Wait()
		same(t, "winners", wins.Load(), 1)
	}},

	{"paging yields each user once", func(t *testing.T, s store.Store) {
		var want, got []blog.Login
		for i := range 7 {
			want = append(want, blog.Login(fmt.Sprint("user", i)))
			must(s.CreateUser(t.Context(), testenv.StoredUser(want[i])))
		}
		for page := must(s.Users(t.Context(), "", 3)); len(page) > 0; page = must(s.Users(t.Context(), got[len(got)-1], 3)) {
			for _, user := range page {
				got = append(got, user.Login)
			}
		}
		slices.Sort(got)
		same(t, "users", got, want)
	}},

	{"purging removes all that a user holds, and late writes lose", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		post, files := testenv.StoredPost("ada", idAt(1), "secret", []byte("bytes"))
		kept, keptFiles := testenv.StoredPost("bob", idAt(1), "kept", []byte("bytes"))
		token := tokenOf("ada", 1)
		testenv.Check(t, s.AddPost(ctx, kept, keptFiles))
		for _, pair := range [][2]blog.Login{{"ada", "bob"}, {"bob", "ada"}, {"ada", "ada"}, {"bob", "cy"}} {
			testenv.Check(t, s.AddEdge(ctx, testenv.Subscription(pair[0], pair[1])))
		}
		write := func() {
			testenv.Check(t, s.AddPost(ctx, post, files))
			testenv.Check(t, s.EditPost(ctx, "ada", post.ID, blog.Edit{Caption: new("edited")}))
			testenv.Check(t, s.AddToken(ctx, token))
		}
		write()
		same(t, "before", len(must(s.Posts(ctx, "ada", blog.Span{Limit: 9}))), 1)
		must(s.CreateUser(ctx, blog.User{Login: "ada", Standing: blog.Deleting}))
		testenv.Check(t, s.PurgeUser(ctx, "ada"))
		write()

		same(t, "posts", must(s.Posts(ctx, "ada", blog.Span{Limit: 9})), nil)
		same(t, "bytes", wholeFile(t, s, post.Ref(), files[0].FileID), nil)
		same(t, "token", found(s.Token(ctx, token.TokenID)), nil)
		same(t, "her subscriptions", must(s.Logins(ctx, blog.Subscription.From("ada"), "", 9)), nil)
		same(t, "her followers", must(s.Logins(ctx, blog.Subscription.To("ada"), "", 9)), nil)
		same(t, "bob's subscriptions", must(s.Logins(ctx, blog.Subscription.From("bob"), "", 9)), []blog.Login{"cy"})
		same(t, "bob's followers", must(s.Logins(ctx, blog.Subscription.To("bob"), "", 9)), nil)
		same(t, "bob's post", found(s.Post(ctx, "bob", kept.ID)), kept)
	}},

	{"a site keeps its id and remembers what was restored", func(t *testing.T, s store.Store) {
		site := must(s.Site(t.Context()))
		if len(site.ID) < 32 || len(site.Secret) < 26 || site.RestoredFrom != "" {
			t.Errorf("a new site is %+v", site)
		}
		testenv.Check(t, s.SetRestoredFrom(t.Context(), "other"))
		testenv.Check(t, s.SetDerived(t.Context(), 7))
		same(t, "site", must(s.Site(t.Context())), blog.Site{ID: site.ID, RestoredFrom: "other", Secret: site.Secret, Derived: 7})
	}},

	{"a binding changes only from the login that it has", func(t *testing.T, s store.Store) {
		ctx, id := t.Context(), blog.HashSecret("auth0|17")
		for _, step := range []struct {
			old, login, then blog.Login
			replaced         bool
		}{
			{"ada", "bob", "", false},
			{"", "ada", "ada", true},
			{"", "ada", "ada", true},
			{"", "bob", "ada", false},
			{"bob", "", "ada", false},
			{"ada", "bob", "bob", true},
			{"bob", "", "", true},
			{"bob", "", "", true},
		} {
			same(t, fmt.Sprint(step, " replaced"), must(s.ReplaceBinding(ctx, id, step.old, step.login)), step.replaced)
			same(t, fmt.Sprint(step, " bound"), must(s.Binding(ctx, id)), step.then)
		}
	}},
}

func tokenOf(login blog.Login, hash byte) blog.Token {
	return blog.Token{
		TokenID:    blog.TokenID{Login: login, Hash: blog.TokenHash{hash}},
		Generation: 2,
		ExpiresAt:  time.Now().Add(time.Hour).Truncate(time.Millisecond),
	}
}

var tokenTests = []test{
	{"a token is extended, but never back from deletion", func(t *testing.T, s store.Store) {
		ctx, token, other := t.Context(), tokenOf("ada", 1), tokenOf("ada", 2)
		testenv.Check(t, s.AddToken(ctx, token))
		testenv.Check(t, s.AddToken(ctx, other))
		token.ExpiresAt = token.ExpiresAt.Add(time.Hour)
		testenv.Check(t, s.ExtendToken(ctx, token))
		same(t, "extended", found(s.Token(ctx, token.TokenID)), &token)
		same(t, "under another login", found(s.Token(ctx, tokenOf("bob", 1).TokenID)), nil)

		testenv.Check(t, s.DeleteToken(ctx, token.TokenID))
		testenv.Check(t, s.ExtendToken(ctx, token))
		same(t, "deleted", found(s.Token(ctx, token.TokenID)), nil)
		same(t, "the other", found(s.Token(ctx, other.TokenID)), &other)
	}},
}
