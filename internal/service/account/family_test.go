package account_test

import (
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/testenv"
)

func TestALoginCanBeTypedWithoutItsAccentsIfThatIsNobodyElses(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		for _, login := range []string{"maría", "mariano", "josé", "jose", "rené", "renè"} {
			s.Member(login)
		}
		for typed, want := range map[string]blog.Login{"Maria": "maría", "jose": "jose", "rene": "", "mari": ""} {
			var session struct{ Login blog.Login }
			if s.Do("POST", "/login", "login", typed, "password", testenv.Password).Decode(&session); session.Login != want {
				t.Errorf("%q signs in as %q, want %q", typed, session.Login, want)
			}
		}
	})
}

func TestTheSetupLinkMakesOneAdminAndOnlyWhileThereIsNone(t *testing.T) {
	apptest.OnEachStore(t, app.Options{Signup: account.SignupClosed}, func(t *testing.T, s *apptest.Site) {
		offer := func() string {
			code, err := s.Accounts.OfferSetup(t.Context())
			testenv.Check(t, err)
			return code
		}
		join := func(login, code string) *testenv.Response {
			return s.Do("POST", "/users", "login", login, "display_name", " Ada L. ", "password", testenv.Password, "invite", code)
		}
		earlier, code := offer(), offer()
		join("ada", earlier).WantProblem(403, "signup_closed")
		join("ada", strings.ToLower(code)).Want(201)
		join("bob", code).WantProblem(403, "signup_closed")
		join("bob", offer()).WantProblem(403, "signup_closed")

		ada, err := s.Accounts.Find(t.Context(), "ada")
		testenv.Check(t, err)
		invites, err := s.Accounts.Invites(t.Context(), ada)
		if ada.DisplayName != "Ada L." || len(invites) > 0 || err != nil {
			t.Errorf("%+v sees the invitations %v (%v)", ada, invites, err)
		}
		_, ordinary, err := s.Accounts.Invite(t.Context(), ada, 1, 1)
		testenv.Check(t, err)
		join("bob", "1ST"+ordinary).WantProblem(403, "signup_closed")
	})
}
