package storetest

import (
	"errors"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var derivedTests = []test{
	{"Everyone is paged across the days, past posts that have been purged", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		must(s.CreateUser(ctx, testenv.StoredUser("ada")))
		var posts []blog.PostRef
		for _, hoursAgo := range []time.Duration{1, 2, 3, 30, 9000, 9001} {
			post, _ := testenv.StoredPost("ada", blog.NewPostID(time.Now().Add(-hoursAgo*time.Hour)), "", nil)
			testenv.Check(t, s.AddPost(ctx, post, nil))
			posts = append(posts, post.Ref())
		}
		testenv.Check(t, errors.Join(s.DeletePost(ctx, "ada", posts[1].ID), s.PurgePost(ctx, posts[1]), s.AddListed(ctx, posts)))
		same(t, "the newest", must(s.Listed(ctx, blog.Span{Limit: 3})), []blog.PostRef{posts[0], posts[2], posts[3]})
		same(t, "older", must(s.Listed(ctx, blog.Span{From: posts[2].ID, Limit: 9})), posts[3:])
		same(t, "newer", must(s.Listed(ctx, blog.Span{From: posts[5].ID, Ascending: true, Limit: 3})), []blog.PostRef{posts[4], posts[3], posts[2]})
	}},

	{"terms are found by their start, and replaced", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		name := func(login blog.Login, name string) {
			testenv.Check(t, s.SetTerms(ctx, login, blog.TermsOf(blog.User{Login: login, DisplayName: name, Standing: blog.Active})))
		}
		found := func(kind blog.TermKind, start string) (texts []string) {
			for _, term := range must(s.Terms(ctx, kind, start, 9)) {
				texts = append(texts, term.Word+":"+string(term.Login)+":"+term.Name)
			}
			return texts
		}
		name("Ada", "Mary-Ann Éa")
		name("adam", "Anne")
		name("bob", "Bob")
		same(t, "logins", found(blog.LoginTerm, "ad"), []string{"ada:Ada:mary-ann ea", "adam:adam:anne"})
		same(t, "names", found(blog.NameTerm, "ann"), []string{"ann:Ada:mary-ann ea", "anne:adam:anne"})
		name("Ada", "Зоя")
		testenv.Check(t, s.PurgeUser(ctx, "adam"))
		same(t, "logins after", found(blog.LoginTerm, "a"), []string{"ada:Ada:зоя"})
		same(t, "old names", found(blog.NameTerm, "a"), nil)
		same(t, "a new name", found(blog.NameTerm, "зо"), []string{"зоя:Ada:зоя"})
	}},

	{"reports are paged across the days", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		var reports []blog.Report
		for _, days := range []int{-400, -30, -2, 0} {
			report := blog.Report{ID: blog.NewID(time.Now().AddDate(0, 0, days)), Reporter: "ada", Accused: "bob"}
			testenv.Check(t, s.AddReport(ctx, report))
			reports = append(reports, report)
		}
		testenv.Check(t, s.DeleteReport(ctx, reports[1].ID))
		same(t, "the first", must(s.Reports(ctx, blog.ID{}, 2)), []blog.Report{reports[0], reports[2]})
		same(t, "the rest", must(s.Reports(ctx, reports[2].ID, 2)), reports[3:])
		late := blog.Report{ID: blog.NewID(reports[1].ID.Time()), Reporter: "ada", Accused: "bob"}
		testenv.Check(t, s.AddReport(ctx, late))
		same(t, "one for a day that was found empty", must(s.Reports(ctx, reports[0].ID, 1)), []blog.Report{late})
	}},
}
