package storetest

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func dayID(day int) blog.ID { return blog.FirstIDAt(idAt(0).Time().AddDate(0, 0, day)) }

var teamTests = []test{
	{"applications page by age across days, and keep lookalikes out until they are deleted", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		all := []blog.Application{
			{ID: dayID(0), Login: "Zoe", Reason: "It's 'me'", PasswordHash: "$hash"},
			{ID: dayID(2), Login: "ada", GatewayID: blog.SecretHash{1, 31: 2}},
			{ID: dayID(3), Login: "bob"},
		}
		for _, application := range slices.Backward(slices.Concat(all, all)) {
			same(t, "added, or added again", must(s.AddApplication(ctx, application)), true)
		}
		rival := blog.Application{ID: dayID(1), Login: "zoe"}
		same(t, "a lookalike", must(s.AddApplication(ctx, rival)), false)
		same(t, "the first page", must(s.Applications(ctx, blog.ID{}, 2)), all[:2])
		same(t, "the second", must(s.Applications(ctx, all[1].ID, 2)), all[2:])
		same(t, "by shape", found(s.Application(ctx, rival.Login.Shape())), &all[0])

		testenv.Check(t, s.DeleteApplication(ctx, all[0]))
		rival.ID = dayID(4)
		same(t, "a freed login", must(s.AddApplication(ctx, rival)), true)
		testenv.Check(t, s.DeleteApplication(ctx, all[0]))
		same(t, "after a late repeat", must(s.Applications(ctx, blog.ID{}, 9)), append(all[1:], rival))
	}},
	{"a release loses to an edit", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		must(s.CreateUser(ctx, testenv.StoredUser("ada")))
		post, files := testenv.StoredPost("ada", idAt(1), "first", []byte("x"))
		post.Held = true
		testenv.Check(t, errors.Join(s.AddPost(ctx, post, files), s.SetHeld(ctx, post.Ref(), true)))
		same(t, "the list", must(s.HeldPosts(ctx, blog.Span{Limit: 9})), []blog.PostRef{post.Ref()})
		same(t, "past it", must(s.HeldPosts(ctx, blog.Span{From: post.ID, Limit: 9})), nil)
		editedAt := idAt(5).Time()
		testenv.Check(t, errors.Join(s.EditPost(ctx, "ada", post.ID, blog.Edit{EditedAt: &editedAt, Hold: true}), s.ReleasePost(ctx, post)))
		edited := found(s.Post(ctx, "ada", post.ID))
		same(t, "held after a stale release", edited.Held, true)
		testenv.Check(t, errors.Join(s.ReleasePost(ctx, edited), s.SetHeld(ctx, post.Ref(), false), s.AddPost(ctx, post, files)))
		same(t, "held after a release and a retry", found(s.Post(ctx, "ada", post.ID)).Held, false)
		same(t, "the list at last", must(s.HeldPosts(ctx, blog.Span{Limit: 9})), nil)
	}},
	{"a key's name is taken until it is deleted", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		key := blog.ServiceKey{Name: "backend", Hash: blog.SecretHash{1}, CreatedAt: idAt(0).Time()}
		other := blog.ServiceKey{Name: "backend", Hash: blog.SecretHash{2}, CreatedAt: key.CreatedAt}
		same(t, "adding", []bool{must(s.AddKey(ctx, key)), must(s.AddKey(ctx, key)), must(s.AddKey(ctx, other))}, []bool{true, true, false})
		same(t, "the keys", must(s.Keys(ctx)), []blog.ServiceKey{key})
		testenv.Check(t, s.DeleteKey(ctx, "backend"))
		must(s.AddKey(ctx, other))
		same(t, "the keys afterwards", must(s.Keys(ctx)), []blog.ServiceKey{other})
	}},
	{"acts page from the newest, across days", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		acts := []blog.Act{
			{ID: dayID(40), By: "key:backend", Action: blog.RoleGiven, Subject: "зоя", Detail: "admin"},
			{ID: blog.ID(idAt(2)), By: "ada", Action: blog.AboutEdited},
			{ID: blog.ID(idAt(1)), By: "ada", Action: blog.StatsReset},
		}
		for _, act := range slices.Concat(acts, acts) {
			testenv.Check(t, s.AddAct(ctx, act))
		}
		same(t, "the first page", must(s.Acts(ctx, blog.ID{}, 2)), acts[:2])
		same(t, "the second", must(s.Acts(ctx, acts[1].ID, 2)), acts[2:])
		same(t, "one", found(s.Act(ctx, acts[0].ID)), &acts[0])
	}},
	{"a document is the last that was put", func(t *testing.T, s store.Store) {
		for _, text := range []string{"z", "a", ""} {
			testenv.Check(t, s.PutDocument(t.Context(), "about", text))
			same(t, "the text", must(s.Document(t.Context(), "about")), text)
		}
	}},
	{"subscriptions that are added together are on both lists", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		edges := []blog.Edge{testenv.Subscription("ada", "bob"), testenv.Subscription("ada", "cy"), testenv.Subscription("cy", "bob")}
		testenv.Check(t, errors.Join(s.AddSubscriptions(ctx, edges), s.AddSubscriptions(ctx, edges[:1]), s.RemoveEdge(ctx, edges[2])))
		same(t, "ada's", must(s.Logins(ctx, blog.Subscription.From("ada"), "", 9)), []blog.Login{"bob", "cy"})
		same(t, "bob's followers", must(s.Logins(ctx, blog.Subscription.To("bob"), "", 9)), []blog.Login{"ada"})
	}},
	{"a task is replaced once its change has landed", func(t *testing.T, s store.Store) {
		ctx, now := t.Context(), time.Now().UTC().Truncate(time.Millisecond)
		task := blog.Task{Due: now, ID: blog.NewID(now), Event: blog.Event{Kind: blog.WebhookDue, Endpoint: "a", Landed: true}}
		staged := task
		staged.Event.Landed = false
		testenv.Check(t, errors.Join(s.AddTask(ctx, staged), s.AddTask(ctx, task)))
		same(t, "the tasks", must(s.DueTasks(ctx, now, 9)), []blog.Task{task})
	}},
}
