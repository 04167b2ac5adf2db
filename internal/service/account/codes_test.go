package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func count(errs []error, code blog.Code) (n int) {
	for _, err := range errs {
		if blog.CodeOf(err) == code {
			n++
		}
	}
	return n
}

// twoInstances share only their store.
func twoInstances(t *testing.T, s store.Store, options app.Options) [2]*account.Service {
	return [2]*account.Service{apptest.Services(t, s, options).Accounts, apptest.Services(t, s, options).Accounts}
}

func TestAnInvitationForTwoAdmitsTwoOfTwenty(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		instances := twoInstances(t, s, app.Options{Signup: account.SignupClosed})
		_, code, err := instances[0].Invite(t.Context(), blog.Operator, 2, 1)
		testenv.Check(t, err)
		errs := testenv.Concurrently(20, func(i int) error {
			_, err := instances[i%2].Enroll(t.Context(), account.Newcomer{Login: blog.Login(fmt.Sprint("guest", i)), Invite: code})
			return err
		})
		users, err := s.Users(t.Context(), "", 99)
		if count(errs, "") != 2 || count(errs, blog.SignupClosed) != 18 || len(users) != 2 || err != nil {
			t.Errorf("%d accounts (%v), from %v", len(users), err, errs)
		}
	})
}

func TestAnInvitationIsSpentOnlyByAnAccountAndEndsWhenItShould(t *testing.T) {
	now := time.Now()
	accounts := embedded(t, app.Options{Signup: account.SignupClosed, Now: func() time.Time { return now }}, "taken", "coco").Accounts
	ctx, signUp := t.Context(), func(login blog.Login, password, code string) error {
		_, err := accounts.SignUp(t.Context(), account.Newcomer{Login: login, Password: password, Invite: code})
		return err
	}
	invite := func() (string, string) {
		made, code, err := accounts.Invite(ctx, blog.Operator, 1, 7)
		testenv.Check(t, err)
		return made.ID, code
	}
	_, code := invite()
	testenv.WantCode(t, "no code", signUp("ada", testenv.Password, ""), blog.SignupClosed)
	testenv.WantCode(t, "a wrong code", signUp("taken", testenv.Password, code+"A"), blog.SignupClosed)
	testenv.WantCode(t, "a short password", signUp("ada", "short", code), blog.InvalidParameter)
	testenv.WantCode(t, "a taken login", signUp("taken", testenv.Password, code), blog.LoginTaken)
	testenv.WantCode(t, "a lookalike", signUp("сосо", testenv.Password, code), blog.LoginTaken)
	testenv.Check(t, signUp("ada", testenv.Password, " "+strings.ToLower(code[:5])+"-"+code[5:10]+" "+code[10:]))
	testenv.WantCode(t, "a spent code", signUp("bob", testenv.Password, code), blog.SignupClosed)

	id, code := invite()
	testenv.Check(t, accounts.Revoke(ctx, blog.Operator, id))
	_, err := accounts.CheckInvite(ctx, code)
	testenv.WantCode(t, "a revoked code", err, blog.SignupClosed)
	_, code = invite()
	now = now.AddDate(0, 0, 7).Add(time.Hour)
	_, err = accounts.CheckInvite(ctx, code)
	testenv.WantCode(t, "an expired code", err, blog.SignupClosed)
	if good, err := accounts.Invites(ctx, blog.Operator); len(good) > 0 || err != nil {
		t.Errorf("still listed: %v, %v", good, err)
	}
}

func TestAResetCodeIsGoodOnceForADayAndEndsAllOtherTokens(t *testing.T) {
	now := time.Now()
	accounts, ctx := embedded(t, app.Options{Now: func() time.Time { return now }}).Accounts, t.Context()
	old, err := accounts.SignUp(ctx, account.Newcomer{Login: "ada", Password: testenv.Password})
	testenv.Check(t, err)
	offer := func() string {
		code, err := accounts.OfferReset(ctx, blog.Operator, "ada")
		testenv.Check(t, err)
		return code
	}
	reset := func(code, password string) error {
		_, token, err := accounts.Reset(ctx, code, password)
		if err == nil {
			_, err = accounts.Authenticate(ctx, token)
		}
		return err
	}
	replaced, code := offer(), offer()
	_, err = accounts.Authenticate(ctx, code)
	testenv.WantCode(t, "a code as a token", err, blog.Unauthenticated)
	for _, bad := range []string{replaced, old, "", "YWRh."} {
		testenv.WantCode(t, "a bad code", reset(bad, "a new password"), blog.Forbidden)
	}
	testenv.WantCode(t, "a short password", reset(code, "short"), blog.InvalidParameter)
	if errs := testenv.Concurrently(3, func(int) error { return reset(code, "a new password") }); count(errs, "") != 1 {
		t.Errorf("three uses at once gave %v", errs)
	}
	testenv.Check(t, accounts.ConfirmPassword(ctx, "ada", "a new password"))
	_, err = accounts.Authenticate(ctx, old)
	testenv.WantCode(t, "the old token", err, blog.Unauthenticated)
	code, now = offer(), now.Add(25*time.Hour)
	testenv.WantCode(t, "a day later", reset(code, "a new password"), blog.Forbidden)
}

func TestAGatewayIDsFirstRequestsMakeOneAccount(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		instances := twoInstances(t, s, app.Options{})
		const ids = 8
		for id := range ids {
			var logins [2]blog.Login
			errs := testenv.Concurrently(2, func(i int) error {
				user, err := instances[i].Admit(t.Context(), account.Newcomer{GatewayID: fmt.Sprint("auth0|", id)})
				logins[i] = user.Login
				return err
			})
			if count(errs, "") != 2 || logins[0] != logins[1] || strings.Contains(string(logins[0]), "auth0") {
				t.Errorf("got %q, %v", logins, errs)
			}
		}
		if users, err := s.Users(t.Context(), "", 99); len(users) != ids || err != nil {
			t.Errorf("%d accounts for %d ids (%v)", len(users), ids, err)
		}
	})
}

func TestAGatewayIDNamesOnlyTheAccountThatItIsBoundTo(t *testing.T) {
	s := embedded(t, app.Options{CacheBytes: apptest.CacheBytes}, "old")
	ctx := cache.Allow(t.Context(), s.Notices)
	wantNames := func(id string, want blog.Login) {
		t.Helper()
		if user, _ := s.Accounts.Identify(ctx, id); user.Login != want {
			t.Fatalf("%q names %q, want %q", id, user.Login, want)
		}
	}
	admit := func(id string, login blog.Login) error {
		_, err := s.Accounts.Admit(ctx, account.Newcomer{GatewayID: id, Login: login})
		return err
	}
	testenv.WantCode(t, "another's login", admit("ada@example.com", "old"), blog.LoginTaken)
	testenv.WantCode(t, "a long id", admit(strings.Repeat("x", 256), "long"), blog.InvalidParameter)
	wantNames("ada@example.com", "")
	testenv.Check(t, admit("ada@example.com", "ada"))
	testenv.Check(t, admit("ada@example.com", "old"))
	wantNames("ada@example.com", "ada")
	wantNames("Ada@example.com", "")

	testenv.WantCode(t, "binding a bound id", s.Accounts.Bind(ctx, "old", "ada@example.com"), blog.LoginTaken)
	for _, id := range []string{"first", "second"} {
		testenv.Check(t, s.Accounts.Bind(ctx, "old", id))
		wantNames(id, "old")
	}
	wantNames("first", "")

	testenv.Check(t, s.Accounts.Delete(ctx, blog.Operator, "ada"))
	testenv.Check(t, admit("ada@example.com", "ada2"))
	wantNames("ada@example.com", "ada2")
}

func TestTheLastAdminCannotLeave(t *testing.T) {
	accounts, ctx := embedded(t, app.Options{}, "ada", "bob").Accounts, t.Context()
	ada := blog.User{Login: "ada", Role: blog.Admin, Standing: blog.Active}
	for _, login := range []blog.Login{"ada", "bob"} {
		testenv.Check(t, accounts.SetRole(ctx, blog.Operator, login, blog.Admin))
	}
	testenv.Check(t, accounts.SetSuspended(ctx, blog.Operator, "bob", true))
	testenv.WantCode(t, "suspending herself", accounts.SetSuspended(ctx, ada, "ada", true), blog.Forbidden)
	testenv.WantCode(t, "deleting herself", accounts.Delete(ctx, ada, "ada"), blog.Forbidden)
	testenv.Check(t, accounts.SetSuspended(ctx, blog.Operator, "bob", false))
	testenv.Check(t, accounts.Delete(ctx, ada, "ada"))
}
