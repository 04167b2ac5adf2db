package account_test

import (
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/testenv"
)

func embedded(t *testing.T, options app.Options, logins ...blog.Login) *app.Site {
	return apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), options, logins...)
}

func parse(t *testing.T, typed string) blog.Login {
	login, err := blog.ParseLogin(typed)
	testenv.Check(t, err)
	return login
}

func TestOneWordInAnyLetterCaseIsOneAccount(t *testing.T) {
	for _, pair := range [][2]string{{"İpek", "ipek"}, {"Işık", "IŞIK"}, {"Straße", "STRASSE"}} {
		for first, made := range pair {
			s, other := embedded(t, app.Options{}), parse(t, pair[1-first])
			user, err := s.Accounts.Add(t.Context(), parse(t, made), testenv.Password)
			testenv.Check(t, err)
			if login, _, err := s.Accounts.SignIn(t.Context(), other, testenv.Password); login != user.Login || err != nil {
				t.Errorf("%s signs in to %q, want %q (%v)", other, login, user.Login, err)
			}
			_, err = s.Accounts.AddWithoutPassword(t.Context(), other)
			testenv.WantCode(t, "a second account", err, blog.LoginTaken)
		}
	}
}

func TestLookalikesCannotBothExistAndAreNotOneAccount(t *testing.T) {
	const latin, cyrillic = "coco", "сосо"
	for _, order := range [][2]blog.Login{{latin, cyrillic}, {cyrillic, latin}} {
		s := embedded(t, app.Options{}, order[0], "мария", "ορος", "сок", "sok")
		_, err := s.Accounts.Admit(t.Context(), account.Newcomer{Login: order[1]})
		testenv.WantCode(t, "the lookalike", err, blog.LoginTaken)
		_, err = s.Accounts.Profile(t.Context(), blog.User{}, order[1])
		testenv.WantCode(t, "its profile", err, blog.NotFound)
	}
}

func TestAlikeLoginsOfAnEarlierReleaseEachKeepTheirAccount(t *testing.T) {
	s, logins := embedded(t, app.Options{}), []blog.Login{"işık", "işik", "coco", "сосо", "admin", "straße"}
	for _, login := range logins {
		_, err := s.Store.CreateUser(t.Context(), testenv.StoredUser(login))
		testenv.Check(t, err)
	}
	testenv.Check(t, s.Upkeep.Repair(t.Context()))
	for i, typed := range append(logins, "strasse") {
		user, err := s.Accounts.Admit(t.Context(), account.Newcomer{Login: typed})
		if want := logins[min(i, len(logins)-1)]; user.Login != want || err != nil {
			t.Errorf("%s is admitted as %q, want %q (%v)", typed, user.Login, want, err)
		}
	}
}

func TestOnlyAnOperatorGivesOutLoginsThatSpeakForTheSite(t *testing.T) {
	s := embedded(t, app.Options{}, "badminton")
	for _, login := range []blog.Login{"admin", "_admin_", "no-reply", "moderator"} {
		_, err := s.Accounts.SignUp(t.Context(), account.Newcomer{Login: login, Password: testenv.Password})
		testenv.WantCode(t, "signing up", err, blog.LoginTaken)
		_, err = s.Accounts.Enroll(t.Context(), account.Newcomer{Login: login})
		testenv.WantCode(t, "enrolling", err, blog.LoginTaken)
		_, err = s.Accounts.AddWithoutPassword(t.Context(), login)
		testenv.Check(t, err)
	}
}

func TestADisplayNameHoldsNothingThatDisguisesIt(t *testing.T) {
	s := embedded(t, app.Options{}, "ada")
	for typed, want := range map[string]string{
		"Ada\nLovelace": "Ada Lovelace", "\x1b[31mAda": "[31mAda", "Ada\u202egnp.exe": "Adagnp.exe", " A\u200bda\u2066 ": "Ada",
		"\u200b\u200d\u3164\u2800 \ufe0f": "", "👩\u200d👧": "👩\u200d👧", "می\u200cخواهم": "می\u200cخواهم", "山田\u3000花": "山田\u3000花",
	} {
		user, err := s.Accounts.EditProfile(t.Context(), blog.User{Login: "ada"}, "ada", account.ProfileEdit{DisplayName: &typed})
		if user.DisplayName != want || err != nil {
			t.Errorf("%+q is stored as %+q, want %+q (%v)", typed, user.DisplayName, want, err)
		}
	}
}
