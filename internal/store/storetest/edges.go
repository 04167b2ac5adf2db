package storetest

import (
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var edgeTests = []test{
	{"each relation is sorted, paged and reversible, and apart from the others", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		for _, relation := range blog.Relations {
			ada := relation.From("ada")
			same(t, "before", must(s.Logins(ctx, ada, "", 9)), nil)
			for _, other := range []blog.Login{"яна", "cy", "bob", "cy", "dee"} {
				testenv.Check(t, s.AddEdge(ctx, ada.Edge(other)))
			}
			testenv.Check(t, s.AddEdge(ctx, relation.From("abe").Edge("cy")))
			testenv.Check(t, s.RemoveEdge(ctx, ada.Edge("dee")))
			testenv.Check(t, s.RemoveEdge(ctx, ada.Edge("nobody")))

			same(t, "first page", must(s.Logins(ctx, ada, "", 2)), []blog.Login{"bob", "cy"})
			same(t, "second page", must(s.Logins(ctx, ada, "cy", 2)), []blog.Login{"яна"})
			same(t, "count", must(s.CountLogins(ctx, ada)), 3)
			same(t, "incoming", must(s.Logins(ctx, relation.To("cy"), "", 9)), []blog.Login{"abe", "ada"})
			same(t, "incoming after", must(s.Logins(ctx, relation.To("cy"), "abe", 9)), []blog.Login{"ada"})
			same(t, "incoming of the dropped", must(s.CountLogins(ctx, relation.To("dee"))), 0)
			same(t, "there", must(s.HasEdge(ctx, ada.Edge("dee"))), false)
			testenv.Check(t, s.AddEdge(ctx, ada.Edge("dee")))
			same(t, "there again", must(s.HasEdge(ctx, ada.Edge("dee"))), true)
		}
	}},

	{"relationships are what a user chose, and who blocks them", func(t *testing.T, s store.Store) {
		for _, relation := range blog.Relations {
			for _, edge := range []blog.Edge{
				relation.From("ada").Edge(blog.Login("я-" + relation)), relation.From("ada").Edge(blog.Login(relation)), relation.To("ada").Edge(blog.Login("by-" + relation)),
			} {
				testenv.Check(t, s.AddEdge(t.Context(), edge))
			}
		}
		same(t, "relationships", must(s.Relationships(t.Context(), "ada")), blog.Relationships{
			Blocks: blog.Logins{"block", "я-block"}, BlockedBy: blog.Logins{"by-block"}, Mutes: blog.Logins{"mute", "я-mute"}, Requested: blog.Logins{"request", "я-request"},
		})
	}},
}
