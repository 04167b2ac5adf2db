package home

import (
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Each year costs what a page of the list does.
const mostYears, mostOfAYear = 30, 12

// OnThisDay returns some of the list's posts from the same day of earlier years, newest first. Days are those of today's own zone.
func (l List) OnThisDay(today time.Time) (memories []*blog.Post, _ error) {
	year := today.Year() - 1
	for range mostYears {
		start := time.Date(year, today.Month(), today.Day(), 0, 0, 0, 0, today.Location())
		page, err := l(blog.PageQuery{Limit: mostOfAYear, Before: blog.FirstPostIDAt(start.AddDate(0, 0, 1)), IsJump: true})
		if err != nil {
			return nil, err
		}
		if len(page.Posts) == 0 {
			break
		}
		for _, post := range page.Posts {
			// In most years, 29 February has become 1 March.
			if !post.ID.Time().Before(start) && start.Day() == today.Day() {
				memories = append(memories, post)
			}
		}
		year = min(year-1, page.Newest().Time().In(today.Location()).Year())
	}
	return memories, nil
}
