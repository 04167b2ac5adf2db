package storetest

import (
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var visibilityTests = []test{
	{"each change of visibility wins over the last, and over a retry", func(t *testing.T, s store.Store) {
		post, files := testenv.StoredPost("ada", idAt(1), "", []byte("bytes"))
		post.Visibility, post.Cover = blog.FollowersOnly, blog.Cover{Sensitive: true, Warning: "Пауки"}
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		for _, visibility := range []blog.Visibility{blog.Public, blog.OnlyMe, blog.Public, blog.Unlisted} {
			testenv.Check(t, s.EditPost(t.Context(), "ada", post.ID, blog.Edit{Visibility: &visibility}))
			testenv.Check(t, s.AddPost(t.Context(), post, files))
			want := *post
			want.Visibility = visibility
			same(t, visibility.String(), found(s.Post(t.Context(), "ada", post.ID)), &want)
		}
	}},

	{"widening stops at the origin's widest, and never narrows", func(t *testing.T, s store.Store) {
		post, files := testenv.StoredPost("ada", idAt(1), "", []byte("bytes"))
		post.Visibility, post.Origin = blog.OnlyMe, blog.Origin{Import: blog.ID(idAt(2)), Widest: blog.Unlisted}
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		for _, step := range [][2]blog.Visibility{{blog.FollowersOnly, blog.FollowersOnly}, {blog.Public, blog.Unlisted}, {blog.OnlyMe, blog.Unlisted}} {
			testenv.Check(t, s.WidenPost(t.Context(), "ada", post.ID, step[0]))
			same(t, "asked for "+step[0].String(), found(s.Post(t.Context(), "ada", post.ID)).Visibility, step[1])
		}
	}},

	{"remains keep their import, and lose their warning", func(t *testing.T, s store.Store) {
		post, files := testenv.StoredPost("ada", idAt(1), "", []byte("bytes"))
		post.Warning, post.Origin = "secret", blog.Origin{Import: blog.ID(idAt(2))}
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		testenv.Check(t, s.UndoPost(t.Context(), "ada", post.ID))
		testenv.Check(t, s.EditPost(t.Context(), "ada", post.ID, blog.Edit{Warning: new("late")}))
		remains := found(s.Post(t.Context(), "ada", post.ID))
		same(t, "the remains", []any{remains.Deleted, remains.Warning, remains.Origin}, []any{true, "", post.Origin})
	}},
}
