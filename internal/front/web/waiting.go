package web

import (
	"iter"
	"strconv"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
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

// Number is for a sentence.
func (c count) Number() int { return int(c) }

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

// queues are how many things wait for a moderator.
type queues struct{ Reports, Applicants, Posts count }

// All is for the one badge that leads to them.
func (q queues) All() count { return q.Reports + q.Applicants + q.Posts }

// queuesOf leaves out what cannot be read, since a page is better without its badges than not at all.
func (h *handler) queuesOf(r *route.Request) (waiting queues) {
	waiting.Reports, _ = countOf(h.Moderation.Open(r.Context(), r.Caller, blog.ID{}))
	waiting.Applicants, _ = countOf(h.Accounts.Applicants(r.Context(), r.Caller, blog.ID{}))
	posts, _ := h.Posts.CountHeld(r.Context(), r.Caller, mostCounted)
	waiting.Posts = count(posts)
	return waiting
}

// Requests counts those who ask to subscribe to the caller.
func (f frame) Requests() (count, error) {
	return countOf(f.h.Relations.List(f.r.Context(), f.r.Caller, blog.Request.To(f.r.Caller.Login), ""))
}
