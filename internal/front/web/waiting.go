package web

import (
	"iter"
	"strconv"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/notification"
)

// mostCounted is where the count on a badge stops.
const mostCounted = notification.MaxUnread

// count is a number for a badge.
type count int

func (c count) String() string {
	if c >= mostCounted {
		return strconv.Itoa(mostCounted-1) + "+"
	}
	return strconv.Itoa(int(c))
}

func countOf[Item any](items iter.Seq2[Item, error]) (counted count, _ error) {
	for _, err := range items {
		if err != nil {
			return 0, err
		}
		if counted++; counted == mostCounted {
			break
		}
	}
	return counted, nil
}

// Requests counts those who ask to subscribe to the caller.
func (f frame) Requests() (count, error) {
	return countOf(f.h.Relations.List(f.r.Context(), f.r.Caller, blog.Request.To(f.r.Caller.Login), ""))
}
