package visibility_test

import (
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/testenv"
)

// selected spells which of an author's posts belong in a list, by the first letter of each visibility.
func selected(t *testing.T, filter *visibility.Filter, list visibility.List, author blog.User) (letters string) {
	for _, each := range blog.Visibilities {
		post := &blog.Post{Author: author.Login, Visibility: each}
		listed, err := filter.Lists(list, author, post)
		testenv.Check(t, err)
		if listed {
			letters += each.String()[:1]
		}
		if sees, err := filter.Sees(author, post); list == visibility.ProfileList && (sees != listed || err != nil) {
			t.Errorf("a %s post is seen: %t, but on the profile: %t (%v)", each, sees, listed, err)
		}
	}
	return letters
}

func TestWhichPostsBelongInEachList(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	for _, edge := range []blog.Edge{
		testenv.Subscription("fan", "ada"), testenv.Subscription("muter", "ada"), blog.Mute.From("muter").Edge("ada"),
		testenv.Subscription("blocked", "ada"), blog.Block.From("ada").Edge("blocked"),
	} {
		testenv.Check(t, s.AddEdge(t.Context(), edge))
	}
	open, private, suspended, admin := testenv.StoredUser("ada"), testenv.StoredUser("ada"), testenv.StoredUser("ada"), testenv.StoredUser("admin")
	private.Private, suspended.Standing, admin.Role = true, blog.OnSuspension, blog.Admin
	rule := apptest.Services(t, s, app.Options{}).Visibility

	// Each has the profile, a search and the site's lists, for an open, a private and a suspended author.
	for viewer, want := range map[blog.User]string{
		{}:                            "pu/p/p // //",
		testenv.StoredUser("member"):  "pu/p/p // //",
		testenv.StoredUser("fan"):     "puf/pf/p puf/pf/ //",
		testenv.StoredUser("muter"):   "puf/pf/ puf/pf/ //",
		testenv.StoredUser("blocked"): "// // //",
		open:                          "pufm/pufm/p pufm/pufm/ //",
		admin:                         "puf/pf/p puf/pf/ puf/pf/",
	} {
		var got []string
		for _, author := range []blog.User{open, private, suspended} {
			filter := rule.For(t.Context(), viewer)
			got = append(got, selected(t, filter, visibility.ProfileList, author)+"/"+selected(t, filter, visibility.SearchList, author)+"/"+selected(t, filter, visibility.SiteList, author))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gets %q, want %q", viewer.Login, got, want)
		}
	}
}

func TestAPostIsPublicExactlyIfAStrangerSeesIt(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	for membersOnly, want := range map[bool]int{false: 2, true: 0} {
		rule, public := apptest.Services(t, s, app.Options{MembersOnly: membersOnly}).Visibility, 0
		for _, author := range []blog.User{testenv.StoredUser("ada"), {Login: "ada", Standing: blog.Active, Private: true}, {Login: "ada", Standing: blog.Deleting}} {
			for _, each := range blog.Visibilities {
				post := &blog.Post{Author: "ada", Visibility: each}
				sees, err := rule.For(t.Context(), blog.User{}).Sees(author, post)
				if err != nil || sees != rule.IsPublic(author, post) {
					t.Errorf("members only: %t, %+v, %s: a stranger sees it: %t (%v)", membersOnly, author, each, sees, err)
				}
				if sees {
					public++
				}
			}
		}
		if public != want {
			t.Errorf("members only: %t: %d are public, want %d", membersOnly, public, want)
		}
	}
}
