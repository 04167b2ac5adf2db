package mastodon

import (
	"iter"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
)

// The usual lengths of a page. An app may ask for up to twice as many.
const (
	statusesAPage = 20
	othersAPage   = 40
)

// limitOf never refuses, since apps ask for more than they expect to get.
func limitOf(params *form.Params, usual int) int {
	limit, _ := strconv.Atoi(params.Word("limit"))
	if limit < 1 {
		return usual
	}
	return min(limit, 2*usual)
}

// window is the part of a list that an app asks for.
type window struct {
	// above and below are exclusive bounds, as long as the list's ids, or empty.
	above, below string
	// ascending asks for the items just above the lower bound, and not for the newest.
	ascending bool
	limit     int
}

// windowOf reads the bounds on a list whose ids have so many digits.
func windowOf(params *form.Params, digits, usualLimit int) (window, error) {
	bounds := map[string]string{}
	for _, name := range []string{"max_id", "since_id", "min_id"} {
		if text := params.Word(name); isDecimal(text) {
			bounds[name] = boundOf(text, digits)
		} else if text != "" {
			return window{}, invalid("the app sent %.20q as %s, which must be an id", text, name)
		}
	}
	return window{
		above: max(bounds["since_id"], bounds["min_id"]), below: bounds["max_id"],
		ascending: bounds["min_id"] != "", limit: limitOf(params, usualLimit),
	}, nil
}

// boundOf gives a number the length of an id, so that the two compare as text.
func boundOf(number string, digits int) string {
	number = strings.TrimLeft(number, "0")
	// Mastodon's own ids are milliseconds << 16, and libraries turn a date into a bound in that form.
	const shortestDate, longestDate = 17, 19
	switch length := len(number); {
	case length > digits:
		return strings.Repeat("9", digits)
	case length >= shortestDate && length <= longestDate:
		date, _ := strconv.ParseUint(number, 10, 64)
		return spellID(blog.FirstPostIDAt(time.UnixMilli(int64(date>>16)))) + strings.Repeat("0", digits-idDigits)
	default:
		return strings.Repeat("0", digits-length) + number
	}
}

// query asks for the window's first items. Its cursors lie one step outside the window,
// since a status can share its PostID with a bound and still be within it.
func (w window) query() blog.PageQuery {
	query := blog.PageQuery{Limit: w.limit}
	switch {
	case w.ascending:
		query.After = stepDown(w.above)
	case w.below != "":
		first, second := halvesOf(nearestID(w.below))
		query.Before = idOfHalves(first, min(second, math.MaxUint64-1)+1)
	}
	if w.above != "" && !w.ascending {
		query.Since = stepDown(w.above)
	}
	if !query.Start().From.IsZero() {
		query.Limit++ // for the item that is the bound
	}
	return query
}

func stepDown(bound string) blog.PostID {
	first, second := halvesOf(nearestID(bound))
	return idOfHalves(first, max(second, 1)-1)
}

// fill returns the window's items that keep accepts, newest first. It reads on until the page
// is full, since apps take a short page for the last. items run from the start of w.query, in w's direction.
func fill[T any](w window, items iter.Seq2[T, error], idOf func(T) string, keep func(T) bool) (page []T, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		tooOld, tooNew := w.above != "" && idOf(item) <= w.above, w.below != "" && idOf(item) >= w.below
		if w.ascending && tooNew || !w.ascending && tooOld {
			break
		}
		if !tooOld && !tooNew && keep(item) {
			page = append(page, item)
		}
		if len(page) == w.limit {
			break
		}
	}
	if w.ascending {
		slices.Reverse(page)
	}
	return page, nil
}

// timeline reads pages of posts.
type timeline func(blog.PageQuery) (blog.Page, error)

// within yields the posts for fill.
func (t timeline) within(w window) iter.Seq2[*blog.Post, error] {
	return pagesWithin(w, func(post *blog.Post) blog.PostID { return post.Place().ID }, func(query blog.PageQuery) ([]*blog.Post, bool, error) {
		page, err := t(query)
		return page.Posts, page.HasOlder, err
	})
}

// pagesWithin yields the items for fill, from pages that have the newest first.
func pagesWithin[T any](w window, idOf func(T) blog.PostID, read func(blog.PageQuery) (page []T, hasOlder bool, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		query := w.query()
		cursor, inOrder := &query.Before, slices.All[[]T]
		if w.ascending {
			cursor, inOrder = &query.After, slices.Backward
		}
		for ; ; query.Limit = blog.MaxPageLimit {
			page, hasOlder, err := read(query)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range inOrder(page) {
				if *cursor = idOf(item); !yield(item, nil) {
					return
				}
			}
			if !hasOlder || len(page) < query.Limit {
				return
			}
		}
	}
}

// linkPages names the pages before and after one, with the same filters. Without a last id there is no next page.
func linkPages(w http.ResponseWriter, r *route.Request, firstID, lastID string) {
	query := r.URL.Query()
	for _, name := range []string{"max_id", "since_id", "min_id"} {
		query.Del(name)
	}
	// Some apps find the bound only at the end of the address.
	start := "<" + r.Origin() + r.URL.EscapedPath() + "?"
	if len(query) > 0 {
		start += query.Encode() + "&"
	}
	links := start + "min_id=" + firstID + `>; rel="prev"`
	if lastID != "" {
		links = start + "max_id=" + lastID + `>; rel="next", ` + links
	}
	w.Header().Set("Link", links)
}
