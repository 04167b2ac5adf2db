package storetest

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var workTests = []test{
	{"tasks are due in order until they are finished", func(t *testing.T, s store.Store) {
		now := time.Now().UTC().Truncate(time.Millisecond)
		var tasks []blog.Task
		for i, dueIn := range []time.Duration{-time.Minute, 0, time.Second, time.Hour} {
			event := blog.Event{Kind: blog.PostDeleted, Post: blog.PostRef{Author: "зоя", ID: idAt(i)}, Tags: []blog.Tag{"sea"}, Images: []blog.Image{{Media: "db", OriginalMedia: "s3://bucket"}}}
			tasks = append(tasks, blog.Task{Due: now.Add(dueIn), ID: blog.ID(idAt(9 - i)), Event: event, Failures: i})
			testenv.Check(t, s.AddTask(t.Context(), tasks[i]))
		}
		same(t, "due now", must(s.DueTasks(t.Context(), now, 9)), tasks[:2])
		same(t, "the first", must(s.DueTasks(t.Context(), now, 1)), tasks[:1])
		for range 2 {
			testenv.Check(t, s.FinishTask(t.Context(), tasks[0]))
			same(t, "due in an hour", must(s.DueTasks(t.Context(), now.Add(time.Hour), 9)), tasks[1:])
		}
	}},

	{"a job is replaced only at its revision", func(t *testing.T, s store.Store) {
		same(t, "at first", must(s.Job(t.Context(), "repair")), blog.Job{Name: "repair"})
		first := blog.Job{Name: "repair", Due: idAt(1).Time(), Revision: 1}
		second := blog.Job{Name: "repair", Due: idAt(2).Time(), Cursor: "зоя", Revision: 2}
		same(t, "a new one", must(s.ReplaceJob(t.Context(), first, 0)), true)
		same(t, "as new again", must(s.ReplaceJob(t.Context(), second, 0)), false)
		same(t, "at another revision", must(s.ReplaceJob(t.Context(), second, 7)), false)
		same(t, "at its revision", must(s.ReplaceJob(t.Context(), second, 1)), true)
		same(t, "stored", must(s.Job(t.Context(), "repair")), second)
	}},
}
