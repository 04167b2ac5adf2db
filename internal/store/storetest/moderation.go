package storetest

import (
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var moderationTests = []test{
	{"an invitation is spent only at the right revision", func(t *testing.T, s store.Store) {
		ctx, invite := t.Context(), blog.Invite{ID: "a1", Hash: blog.HashSecret("code"), Uses: 2, ExpiresAt: idAt(1).Time(), Revision: 1}
		same(t, "added", must(s.AddInvite(ctx, invite)), true)
		invite.Used, invite.Revision = 1, 2
		same(t, "added again", must(s.AddInvite(ctx, invite)), false)
		same(t, "spent at a wrong revision", must(s.ReplaceInvite(ctx, invite, 9)), false)
		same(t, "spent", must(s.ReplaceInvite(ctx, invite, 1)), true)
		same(t, "stored", found(s.Invite(ctx, "a1")), &invite)
		same(t, "listed", must(s.Invites(ctx)), []blog.Invite{invite})
		testenv.Check(t, s.DeleteInvite(ctx, "a1"))
		same(t, "spent once deleted", must(s.ReplaceInvite(ctx, blog.Invite{ID: "a1", Revision: 3}, 2)), false)
		same(t, "deleted", found(s.Invite(ctx, "a1")), nil)
	}},

	{"reports are paged oldest first until they are settled", func(t *testing.T, s store.Store) {
		ctx, reports := t.Context(), []blog.Report{
			{ID: blog.ID(idAt(1)), Reporter: "ada", Accused: "bob"},
			{ID: blog.ID(idAt(2)), Reporter: "ada", Accused: "bob", PostAuthor: "cy", Post: idAt(8), Comment: blog.ID(idAt(9)), Reason: "it's 'bad'"},
			{ID: blog.ID(idAt(3)), Reporter: "bob", Accused: "ada"},
		}
		for _, report := range slices.Backward(reports) {
			testenv.Check(t, s.AddReport(ctx, report))
		}
		same(t, "first page", must(s.Reports(ctx, blog.ID{}, 2)), reports[:2])
		testenv.Check(t, s.DeleteReport(ctx, blog.ID(idAt(2))))
		same(t, "after the first", must(s.Reports(ctx, blog.ID(idAt(1)), 9)), reports[2:])
	}},

	{"evidence goes with its report, even if it comes late", func(t *testing.T, s store.Store) {
		ctx, id, evidence := t.Context(), idAt(1), blog.Evidence{DisplayName: "Bob", Text: "it's 'bad'", Alts: []string{"", "two"}}
		pictures := [][]byte{[]byte("one"), []byte("two")}
		testenv.Check(t, s.AddReport(ctx, blog.Report{ID: blog.ID(id), Reporter: "ada", Accused: "bob"}))
		same(t, "before there is any", found(s.Evidence(ctx, blog.ID(id))), nil)
		testenv.Check(t, s.AddEvidence(ctx, blog.ID(id), evidence, pictures))
		same(t, "stored", found(s.Evidence(ctx, blog.ID(id))), &evidence)
		same(t, "its second picture", must(s.EvidencePicture(ctx, blog.ID(id), 1)), pictures[1])
		testenv.Check(t, s.DeleteReport(ctx, blog.ID(id)))
		testenv.Check(t, s.AddEvidence(ctx, blog.ID(id), evidence, pictures))
		same(t, "settled", found(s.Evidence(ctx, blog.ID(id))), nil)
		same(t, "its picture once settled", must(s.EvidencePicture(ctx, blog.ID(id), 1)), nil)
	}},
	{"a total of activity is replaced, and deleted with its period", func(t *testing.T, s store.Store) {
		ctx, key := t.Context(), blog.ActivityKey{Period: "2026-01-02", Minute: idAt(0).Time().Unix(), Media: "db", Writer: "one"}
		total := blog.Activity{ActivityKey: key, Amount: blog.Amount{Posts: 2, Bytes: 1 << 40}}
		allTime := blog.Activity{ActivityKey: blog.ActivityKey{Period: "all", Media: "db", Writer: "one"}, Amount: total.Amount}
		for _, stored := range []blog.Activity{allTime, {ActivityKey: key}, total} {
			testenv.Check(t, s.PutActivity(ctx, stored))
		}
		same(t, "the total", must(s.ActivityAt(ctx, key)), total.Amount)
		same(t, "its period", must(s.ActivityIn(ctx, key.Period)), []blog.Activity{total})
		testenv.Check(t, s.DeleteActivity(ctx, key.Period))
		same(t, "deleted", must(s.ActivityAt(ctx, key)), blog.Amount{})
		same(t, "another period", must(s.ActivityIn(ctx, "all")), []blog.Activity{allTime})
	}},

	{"a post keeps its receipt, also once it is undone", func(t *testing.T, s store.Store) {
		post, files := testenv.StoredPost("ada", idAt(1), "imported", []byte("bytes"))
		post.Receipt = "key content"
		testenv.Check(t, s.AddPost(t.Context(), post, files))
		testenv.Check(t, s.UndoPost(t.Context(), "ada", post.ID))
		testenv.Check(t, s.DeletePost(t.Context(), "ada", post.ID))
		same(t, "remains", found(s.Post(t.Context(), "ada", post.ID)),
			&blog.Post{Author: "ada", ID: post.ID, Deleted: true, Undone: true, Receipt: post.Receipt})
	}},
}
