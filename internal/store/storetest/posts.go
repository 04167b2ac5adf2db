package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func addPosts(t *testing.T, s store.Store, ids ...blog.PostID) {
	for _, id := range ids {
		post, files := testenv.StoredPost("ada", id, "caption", []byte("bytes"))
		testenv.Check(t, s.AddPost(t.Context(), post, files))
	}
}

func idsIn(t *testing.T, s store.Store, span blog.Span) (ids []blog.PostID) {
	for _, post := range must(s.Posts(t.Context(), "ada", span)) {
		ids = append(ids, post.ID)
	}
	return ids
}

func wholeFile(t *testing.T, s store.Store, post blog.PostRef, file blog.FileID) []byte {
	return must(s.File(t.Context(), post, file, blog.Range{Length: blog.MaxPostBytes}))
}

var postTests = []test{
	{"any part of a file can be read", func(t *testing.T, s store.Store) {
		const chunk = store.ChunkBytes
		data := testenv.Noise(1, 600, 500)
		post, files := testenv.StoredPost("ada", idAt(1), "", data)
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		for _, part := range []blog.Range{{Length: 1}, {Offset: chunk - 1, Length: 2}, {Offset: chunk, Length: chunk}, {Offset: 5, Length: 3 * chunk}, {Offset: 3 * chunk, Length: 9 * chunk}} {
			got := must(s.File(t.Context(), post.Ref(), files[0].FileID, part))
			same(t, fmt.Sprint(part), bytes.Equal(got, data[part.Offset:min(int(part.Offset+part.Length), len(data))]), true)
		}
	}},

	{"an older post's description loses to an edit of its images", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		withSum := func(id blog.PostID, sum byte) *blog.Post {
			post, _ := testenv.StoredPost("ada", id, "", nil)
			post.Images[0].Full.Sum = blog.Checksum{sum}
			return post
		}
		testenv.Check(t, errors.Join(s.AddPost(ctx, withSum(idAt(1), 0), nil), s.AddPost(ctx, withSum(idAt(2), 0), nil)))
		testenv.Check(t, s.EditPost(ctx, "ada", idAt(2), blog.Edit{Images: withSum(idAt(2), 2).Images}))
		testenv.Check(t, errors.Join(s.DescribePost(ctx, withSum(idAt(1), 1)), s.DescribePost(ctx, withSum(idAt(2), 1))))
		same(t, "described", found(s.Post(ctx, "ada", idAt(1))), withSum(idAt(1), 1))
		same(t, "edited", found(s.Post(ctx, "ada", idAt(2))), withSum(idAt(2), 2))
	}},

	{"a post goes into the trash and out again, and a repeat of it changes neither", func(t *testing.T, s store.Store) {
		addPosts(t, s, idAt(1))
		for _, at := range []time.Time{idAt(5).Time(), {}, idAt(3).Time()} {
			testenv.Check(t, s.EditPost(t.Context(), "ada", idAt(1), blog.Edit{TrashedAt: &at}))
			addPosts(t, s, idAt(1))
			same(t, "the time", found(s.Post(t.Context(), "ada", idAt(1))).TrashedAt, at)
		}
	}},

	{"the site remembers its last backup and check", func(t *testing.T, s store.Store) {
		at := idAt(1).Time().Truncate(time.Second)
		check := blog.Check{FinishedAt: at, Hurt: []blog.PostRef{{Author: "ada", ID: idAt(2)}}}
		testenv.Check(t, errors.Join(s.SetBackedUp(t.Context(), at), s.SetCheck(t.Context(), check)))
		site := must(s.Site(t.Context()))
		same(t, "the backup", site.BackedUpAt, at)
		same(t, "the check", site.Check, check)
	}},

	{"the largest post comes back whole", func(t *testing.T, s store.Store) {
		post := &blog.Post{ID: idAt(1), Author: "зоя", Caption: "'quoted' \"🎈\"\n第二行"}
		var files []blog.File
		for i := range blog.MaxImages {
			post.Images = append(post.Images, blog.Image{
				Full:      blog.Format{ContentType: "image/gif", Width: 1, Height: 2, Bytes: 3 + i},
				Thumbnail: blog.Format{ContentType: "image/png", Width: 4, Height: 5, Bytes: 6},
				Alt:       []string{"", "b", "", "d"}[i%4],
				BlurHash:  "hash",
				Original:  blog.Format{ContentType: "image/heic", Width: 7, Height: 8, Sum: blog.Checksum{9}},
				Name:      blog.ID(idAt(i)), Media: blog.InDatabase, OriginalMedia: "s3://bucket", Still: true, Details: blog.Details{Camera: "\"Box\" 1"}.Encode(),
			})
		}
		for i, id := range post.FileIDs() {
			files = append(files, blog.File{FileID: id, Data: bytes.Repeat([]byte{byte(i)}, blog.MaxPostBytes/(2*blog.MaxImages))})
		}
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		same(t, "post", found(s.Post(t.Context(), "зоя", post.ID)), post)
		same(t, "another id", found(s.Post(t.Context(), "зоя", idAt(2))), nil)
		for _, file := range files {
			same(t, "bytes are equal", bytes.Equal(wholeFile(t, s, post.Ref(), file.FileID), file.Data), true)
		}
	}},

	{"spans are exclusive, both ways", func(t *testing.T, s store.Store) {
		first, second, third, fourth := idAt(1), idAt(2), idAt(3), idAt(4)
		addPosts(t, s, third, first, fourth, second)
		for _, c := range []struct {
			name string
			span blog.Span
			want []blog.PostID
		}{
			{"newest", blog.Span{Limit: 2}, []blog.PostID{fourth, third}},
			{"older", blog.Span{From: third, Limit: 9}, []blog.PostID{second, first}},
			{"past the end", blog.Span{From: first, Limit: 9}, nil},
			{"newer", blog.Span{From: first, Ascending: true, Limit: 2}, []blog.PostID{second, third}},
			{"from an id that is not stored", blog.Span{From: idAt(9), Limit: 1}, []blog.PostID{fourth}},
		} {
			same(t, c.name, idsIn(t, s, c.span), c.want)
		}
	}},

	{"the store orders ids as Compare does", func(t *testing.T, s store.Store) {
		random := rand.NewChaCha8([32]byte{})
		var ids []blog.PostID
		for i := range 60 {
			var seed [8]byte
			must(random.Read(seed[i%8:]))
			// Few times, so most are equal; far apart, and before 1970 too.
			ids = append(ids, blog.PostIDAt(time.Date(1950+40*(i%3), 1, 1, 0, 0, 0, 0, time.UTC), seed))
		}
		addPosts(t, s, ids...)
		slices.SortFunc(ids, func(a, b blog.PostID) int { return b.Compare(a) })
		same(t, "order", idsIn(t, s, blog.Span{Limit: 99}), slices.Compact(ids))
	}},

	{"an edit changes what it names, and outlasts a repeat of the post", func(t *testing.T, s store.Store) {
		addPosts(t, s, idAt(1))
		want := found(s.Post(t.Context(), "ada", idAt(1)))
		testenv.Check(t, s.EditPost(t.Context(), "ada", idAt(1), blog.Edit{Alts: []string{"a cat"}}))
		want.Images[0].Alt = "a cat"
		same(t, "after alt", found(s.Post(t.Context(), "ada", idAt(1))), want)
		testenv.Check(t, s.EditPost(t.Context(), "ada", idAt(1), blog.Edit{Caption: new("")}))
		testenv.Check(t, s.EditPost(t.Context(), "ada", idAt(1), blog.Edit{}))
		addPosts(t, s, idAt(1))
		want.Caption = ""
		same(t, "after caption", found(s.Post(t.Context(), "ada", idAt(1))), want)
	}},

	{"a mark can be added for a post that was never here", func(t *testing.T, s store.Store) {
		mark := &blog.Post{ID: idAt(1), Author: "ada", Deleted: true}
		testenv.Check(t, s.AddPost(t.Context(), mark, nil))
		addPosts(t, s, idAt(1))
		same(t, "row", found(s.Post(t.Context(), "ada", idAt(1))), mark)
	}},

	{"a deleted post is emptied, and late writes lose", func(t *testing.T, s store.Store) {
		ctx, full := t.Context(), blog.FileID{Rendition: blog.Full}
		addPosts(t, s, idAt(1), idAt(2))
		testenv.Check(t, s.DeletePost(ctx, "ada", idAt(2)))
		addPosts(t, s, idAt(2))
		testenv.Check(t, s.EditPost(ctx, "ada", idAt(2), blog.Edit{Caption: new("back"), Alts: []string{"back"}}))

		remains := blog.Post{ID: idAt(2), Author: "ada", Deleted: true}
		same(t, "row", found(s.Post(ctx, "ada", idAt(2))), &remains)
		same(t, "in a span", must(s.Posts(ctx, "ada", blog.Span{Limit: 1})), []blog.Post{remains})
		same(t, "bytes", wholeFile(t, s, blog.PostRef{Author: "ada", ID: idAt(2)}, full), nil)
		same(t, "thumbnail", wholeFile(t, s, blog.PostRef{Author: "ada", ID: idAt(2)}, blog.FileID{Rendition: blog.Thumbnail}), nil)
		same(t, "its neighbour's bytes", wholeFile(t, s, blog.PostRef{Author: "ada", ID: idAt(1)}, full), []byte("bytes"))
	}},
}
