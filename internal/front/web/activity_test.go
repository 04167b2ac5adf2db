package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestTheChartCountsEachPostInItsPeriod(t *testing.T) {
	var clock time.Time
	now := func() time.Time { return clock }
	s := apptest.Embedded(t, app.Options{Gateway: true, Now: now})
	// The last is a Wednesday, and the present.
	for _, at := range []string{"2025-11-01 12:00", "2026-03-08 23:59", "2026-03-10 15:00", "2026-03-11 00:00", "2026-03-11 14:00", "2026-03-11 14:30"} {
		var err error
		clock, err = time.Parse("2006-01-02 15:04", at)
		testenv.Check(t, err)
		s.Stats.Count(&blog.Post{Images: []blog.Image{{Media: "db", Full: blog.Format{Bytes: 1024}}}}, clock)
	}
	admin := s.SignUp("boss")
	testenv.Check(t, s.Accounts.SetRole(t.Context(), blog.Operator, "boss", blog.Admin))

	for name, want := range map[string]string{
		"day":     "15:00: 1 at 50.0%, 00:00: 1 at 50.0%, 14:00: 2 at 100.0%",
		"month":   "8 Mar: 1 at 25.0%, 10 Mar: 1 at 25.0%, 11 Mar: 3 at 75.0%",
		"quarter": "2 Mar: 1 at 25.0%, 9 Mar: 4 at 100.0%",
	} {
		page := open(t, admin, "/app/admin?range="+name)
		var bars []string
		for _, bar := range page.find("width", "100%") {
			if height := bar.attribute("height"); height != "0.0%" {
				bars = append(bars, document{bar.Parent}.text()+" at "+height)
			}
		}
		wantEqual(t, name, strings.Join(bars, ", "), want)
	}
	figures := strings.Fields(open(t, admin, "/app/admin").texts("class", "figures"))
	wantEqual(t, "the figures", strings.Join(figures, " "), "Posts, 30 days5 Uploaded, 30 days5.0 KiB Posts, all time6 Uploaded, all time6.0 KiB")
}
