package web

import (
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/words"
)

const day = 24 * time.Hour

// chartRange is a number of equal periods, the last of which holds the present.
type chartRange struct {
	Name           string
	Label, Heading words.Text

	periods int
	period  time.Duration
	label   func(time.Time) words.Text
}

// The first is the default. Weeks start on Monday, as time.Truncate counts them.
var chartRanges = []chartRange{
	{Name: "month", Label: words.New("%d days", 30), Heading: words.New("Posts per day"), periods: 30, period: day, label: words.Day},
	{Name: "day", Label: words.New("%d hours", 24), Heading: words.New("Posts per hour"), periods: 24, period: time.Hour, label: timeOfDay},
	{Name: "quarter", Label: words.New("%d weeks", 12), Heading: words.New("Posts per week"), periods: 12, period: 7 * day, label: words.Day},
}

func timeOfDay(t time.Time) words.Text { return words.Verbatim(t.Format("15:04")) }

type activity struct {
	Ranges           []chartRange
	Range            chartRange
	Bars             []bar
	InRange, AllTime amount
	Safety           post.Safety
	Webhooks         []outbox.State
	// Top is the number of posts at the top of the chart. It is even, since half of it is labelled too.
	Top int64
}

type amount blog.Amount

func (a amount) Count() words.Text { return words.New("%d", a.Posts) }

func (a amount) Size() words.Text { return words.Size(a.Bytes) }

type bar struct {
	amount
	Label words.Text
	// Percent is of the chart's height.
	Percent float64
}

func (a activity) Half() int64 { return a.Top / 2 }

// Ticks are the labels of the first, middle and last bars.
func (a activity) Ticks() []words.Text {
	return []words.Text{a.Bars[0].Label, a.Bars[len(a.Bars)/2].Label, a.Bars[len(a.Bars)-1].Label}
}

func (h *handler) activityPage(r *route.Request) (page, error) {
	asked := slices.IndexFunc(chartRanges, func(c chartRange) bool { return c.Name == r.Params.Word("range") })
	chart, err := h.chart(r.Context(), r.Caller, chartRanges[max(asked, 0)])
	if err != nil {
		return page{}, err
	}
	if chart.Webhooks, err = h.Outbox.States(r.Context(), r.Caller); err != nil {
		return page{}, err
	}
	chart.Safety, err = h.Posts.Safety(r.Context(), r.Caller)
	return page{Template: "admin", Title: words.New("Activity"), Section: "admin", Data: chart}, err
}

func (h *handler) chart(ctx context.Context, admin blog.User, span chartRange) (activity, error) {
	chart := activity{Ranges: chartRanges, Range: span, Top: 2}
	current := h.Now().UTC().Truncate(span.period)
	for ago := span.periods - 1; ago >= 0; ago-- {
		start := current.Add(-time.Duration(ago) * span.period)
		summary, err := h.Stats.Summary(ctx, admin, stats.Period{From: start, To: start.Add(span.period)})
		if err != nil {
			return chart, err
		}
		chart.Bars = append(chart.Bars, bar{amount: amount(summary.Amount), Label: span.label(start)})
		chart.InRange.Posts += summary.Posts
		chart.InRange.Bytes += summary.Bytes
		chart.Top = max(chart.Top, summary.Posts+summary.Posts%2)
	}
	for i := range chart.Bars {
		chart.Bars[i].Percent = 100 * float64(chart.Bars[i].Posts) / float64(chart.Top)
	}
	allTime, err := h.Stats.Summary(ctx, admin, stats.Period{})
	chart.AllTime = amount(allTime.Amount)
	return chart, err
}
