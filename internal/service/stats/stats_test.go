package stats_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/testenv"
)

func TestCountsOutlastTheirProcess(t *testing.T) {
	var clock atomic.Int64
	now, database := func() time.Time { return time.Unix(clock.Load(), 0) }, testenv.OpenSQLite(t, t.TempDir())
	midnight := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	counter := stats.New(database, audit.New(database, now), now)
	count := func(offset time.Duration, media string, bytes int) {
		clock.Store(midnight.Add(offset).Unix())
		process := stats.New(database, audit.New(database, now), now)
		process.Count(&blog.Post{Images: []blog.Image{{Media: media, Full: blog.Format{Bytes: bytes}}}}, now())
		testenv.Check(t, process.Close())
	}
	count(-blog.ActivityLifetime-time.Hour, "db", 1000)
	count(-time.Second, "db", 1)
	count(0, "db", 10)
	count(90*time.Second, "s3://a b", 100)

	want := func(name string, period stats.Period, db, bucket blog.Amount) {
		t.Helper()
		expected := stats.Summary{Amount: blog.Amount{Posts: db.Posts + bucket.Posts, Bytes: db.Bytes + bucket.Bytes}, Media: map[string]blog.Amount{}}
		for media, totals := range map[string]blog.Amount{"db": db, "s3://a b": bucket} {
			if totals.Posts > 0 {
				expected.Media[media] = totals
			}
		}
		got, err := counter.Summary(t.Context(), blog.Operator, period)
		if diff := cmp.Diff(expected, got); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
	none, inBucket := blog.Amount{}, blog.Amount{Posts: 1, Bytes: 100}
	want("all time outlasts retention", stats.Period{}, blog.Amount{Posts: 3, Bytes: 1011}, inBucket)
	want("to is exclusive", stats.Period{To: midnight}, blog.Amount{Posts: 1, Bytes: 1}, none)
	want("from is inclusive", stats.Period{From: midnight}, blog.Amount{Posts: 1, Bytes: 10}, inBucket)
	want("a partly covered minute counts", stats.Period{From: midnight.Add(100 * time.Second)}, none, inBucket)
	want("the future", stats.Period{From: midnight.AddDate(1, 0, 0), To: midnight.AddDate(7000, 0, 0)}, none, none)
	want("an empty period", stats.Period{From: midnight.Add(time.Second), To: midnight.Add(time.Second)}, none, none)
	testenv.Check(t, counter.Reset(t.Context(), blog.Operator))
	want("all time after a reset", stats.Period{}, none, none)
	want("a period after a reset", stats.Period{From: midnight.AddDate(-1, 0, 0)}, none, none)
}
