package web

import (
	"cmp"
	"net/url"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/words"
)

// stream is one page of posts.
type stream struct {
	Cards []card
	// IsFirst means that no newer posts were skipped.
	IsFirst bool
	// Next is the URL of the older posts, if there are any.
	Next string
}

func newStream(query blog.PageQuery, found blog.Page, cards []card) stream {
	posts := stream{Cards: cards, IsFirst: query.Before.IsZero()}
	if older := found.Older(); !older.IsZero() {
		posts.Next = "?before=" + older.String()
	}
	return posts
}

func (s *stream) keepSearch(q string) {
	if s.Next != "" && q != "" {
		s.Next += "&q=" + url.QueryEscape(q)
	}
}

// pageQuery reads where a list starts: at the end of a month, before a cursor, or else at its newest.
func pageQuery(r *route.Request, limit int) (blog.PageQuery, error) {
	query := blog.PageQuery{Limit: limit}
	year, yearErr := r.Params.Number("year", 0, firstYear, 9999)
	month, monthErr := r.Params.Number("month", 12, 1, 12)
	if err := cmp.Or(yearErr, monthErr); err != nil {
		return query, err
	}
	if year == 0 {
		err := r.Params.Before(&query)
		return query, err
	}
	query.JumpTo(time.Date(year, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC))
	return query, nil
}

// streamOf reads the page of a list that the request asks for.
func (h *handler) streamOf(r *route.Request, list home.List) (stream, error) {
	return h.streamOfUpTo(r, blog.DefaultPageLimit, list)
}

func (h *handler) streamOfUpTo(r *route.Request, limit int, list home.List) (stream, error) {
	query, err := pageQuery(r, limit)
	if err != nil {
		return stream{}, err
	}
	found, err := list(query)
	if err != nil {
		return stream{}, err
	}
	cards, err := h.cardsOf(r, found.Posts...)
	return newStream(query, found, cards), err
}

// firstYear is that of the first photograph.
const firstYear = 1826

// jump is the form that leads to a month.
type jump struct {
	Path            string
	Months          []option
	Year, FirstYear int
	IsUsed          bool
}

// Jump starts at the month that the page has jumped to, or else at this one.
func (f frame) Jump() jump {
	year, _ := f.r.Params.Number("year", f.now.Year(), firstYear, 9999) // The page has refused what is no number.
	chosen, _ := f.r.Params.Number("month", int(f.now.Month()), 1, 12)
	form := jump{Path: f.r.URL.EscapedPath(), Year: year, FirstYear: firstYear, IsUsed: f.r.Params.Word("year") != ""}
	for month := time.January; month <= time.December; month++ {
		form.Months = append(form.Months, option{strconv.Itoa(int(month)), words.Month(month), int(month) == chosen})
	}
	return form
}
