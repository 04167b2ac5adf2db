package storetest

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var federationTests = []test{
	{"remote users are found as any, and listed apart", func(t *testing.T, s store.Store) {
		ctx, far := t.Context(), blog.User{Login: "bob@example.com", DisplayName: "Bob", Standing: blog.Active, Revision: 1}
		must(s.CreateUser(ctx, testenv.StoredUser("bob")))
		same(t, "created", must(s.CreateUser(ctx, far)), true)
		far.Bio, far.Revision = "anew", 2
		same(t, "created again", must(s.CreateUser(ctx, far)), false)
		same(t, "replaced", must(s.ReplaceUser(ctx, far, 1)), true)
		same(t, "found", must(s.User(ctx, far.Login)), far)
		same(t, "the site's own", len(must(s.Users(ctx, "", 9))), 1)
		same(t, "everybody after those", must(blog.Everybody(s)(ctx, "bob", 9)), []blog.User{far})
	}},
	{"a record has one first writer, and its shelf is listed by name", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		first := blog.Record{RecordKey: blog.RecordKey{Shelf: "one"}, Body: "1", Owner: "ada", ExpiresAt: time.Unix(1e9, 0).UTC()}
		second := blog.Record{RecordKey: first.RecordKey, Body: "2"}
		same(t, "added", must(s.AddRecord(ctx, first)), first)
		same(t, "added again", must(s.AddRecord(ctx, second)), first)
		testenv.Check(t, s.PutRecord(ctx, second))
		same(t, "put", found(s.Record(ctx, first.RecordKey)), &second)
		testenv.Check(t, errors.Join(testenv.Concurrently(blog.PageSize+1, func(i int) error {
			return s.PutRecord(ctx, blog.Record{RecordKey: blog.RecordKey{Shelf: "many", Name: fmt.Sprintf("%04d", i)}, Body: "0"})
		})...))
		same(t, "a page", must(s.Records(ctx, "many", "0998", 9))[0].Name, "0999")
		same(t, "all", len(must(blog.Collect(s.AllRecords(ctx)))), blog.PageSize+2)
		testenv.Check(t, s.DeleteRecord(ctx, first.RecordKey))
		same(t, "deleted", found(s.Record(ctx, first.RecordKey)), nil)
	}},
	{"a repost is a row and a pointer, which both go with its post", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		post, files := testenv.StoredPost("ada", idAt(1), "", []byte("x"))
		testenv.Check(t, s.AddPost(ctx, post, files))
		reposts := []blog.Repost{{Post: post.Ref(), Login: "bo", ID: idAt(3)}, {Post: post.Ref(), Login: "bob", ID: idAt(2)}}
		testenv.Check(t, errors.Join(s.AddRepost(ctx, reposts[0]), s.AddRepost(ctx, reposts[1])))
		same(t, "the row", must(s.Posts(ctx, "bo", blog.Span{Limit: 9})), []blog.Post{*reposts[0].Row()})
		same(t, "a user's", must(s.Reposted(ctx, "bo", []blog.PostRef{post.Ref()})), reposts[:1])
		same(t, "a page", must(s.Reposts(ctx, post.Ref(), "bo", 9)), reposts[1:])
		same(t, "among their reactions", must(blog.Collect(s.ReactionsBy(ctx, "bo"))), []blog.Reaction{{Post: post.Ref(), IsRepost: true}})
		testenv.Check(t, errors.Join(s.DeleteRepost(ctx, reposts[0]), s.AddRepost(ctx, reposts[0])))
		same(t, "after a deletion", must(s.Reposts(ctx, post.Ref(), "", 9)), reposts[1:])
		testenv.Check(t, s.PurgePost(ctx, post.Ref()))
		same(t, "a row of a purged post", found(s.Post(ctx, "bob", idAt(2))).RepostOf, nil)
	}},
}
