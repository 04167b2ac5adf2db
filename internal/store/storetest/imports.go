package storetest

import (
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var importTests = []test{
	{"an import replaces only the one that it names", func(t *testing.T, s store.Store) {
		ctx, first, second := t.Context(), blog.Import{Login: "ada", Job: 1, Status: "{}"}, blog.Import{Login: "ada", Job: 2, Status: "{}"}
		same(t, "none", must(s.Import(ctx, "ada")), blog.Import{})
		same(t, "first", must(s.ReplaceImport(ctx, first, 0)), true)
		same(t, "another first", must(s.ReplaceImport(ctx, second, 0)), false)
		first.Status = `{"posted": 1}`
		same(t, "progress", must(s.ReplaceImport(ctx, first, 1)), true)
		same(t, "stored", must(s.Import(ctx, "ada")), first)
		same(t, "second", must(s.ReplaceImport(ctx, second, 1)), true)
		same(t, "late progress", must(s.ReplaceImport(ctx, first, 1)), false)
		testenv.Check(t, s.PurgeUser(ctx, "ada"))
		same(t, "progress once purged", must(s.ReplaceImport(ctx, second, 2)), false)
		same(t, "purged", must(s.Import(ctx, "ada")), blog.Import{})
	}},
}
