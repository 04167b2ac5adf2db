package mastodon

import (
	"context"
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
)

const statusPath = v1 + "/statuses/{status}"

func (h *handler) statusRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: statusPath, Access: viewer, Class: read, Scope: "read:statuses", Handle: h.onStatus(h.writeStatus)},
		{Method: "GET", Path: statusPath + "/context", Access: viewer, Class: read, Scope: "read:statuses", Handle: h.onStatus(h.thread)},
		{Method: "GET", Path: statusPath + "/source", Access: actor, Class: read, Scope: "read:statuses", Handle: h.onStatus(h.source)},
		{Method: "GET", Path: statusPath + "/history", Access: viewer, Class: read, Scope: "read:statuses", Handle: h.onStatus(h.history)},
		{Method: "GET", Path: statusPath + "/favourited_by", Access: viewer, Class: read, Scope: "read:accounts", Handle: h.onStatus(h.reactors(h.Reactions.Likers))},
		{Method: "GET", Path: statusPath + "/reblogged_by", Access: viewer, Class: read, Scope: "read:accounts", Handle: h.onStatus(h.reactors(h.Reactions.Reposters))},
		{Method: "POST", Path: statusPath + "/reblog", Access: actor, Class: ratelimit.React, Scope: "write:statuses", Handle: h.onStatus(h.repost)},
		{Method: "POST", Path: statusPath + "/unreblog", Access: actor, Class: ratelimit.React, Scope: "write:statuses", Handle: h.onStatus(h.takeBack(h.Reactions.Unrepost))},
		{Method: "POST", Path: statusPath + "/favourite", Access: actor, Class: ratelimit.React, Scope: "write:favourites", Handle: h.onStatus(h.like)},
		{Method: "POST", Path: statusPath + "/unfavourite", Access: actor, Class: ratelimit.React, Scope: "write:favourites", Handle: h.onStatus(h.takeBack(h.Reactions.Unlike))},
	}
}

// sourceJSON is a status as it was typed.
type sourceJSON struct {
	ID          string `json:"id"`
	Text        string `json:"text"`
	SpoilerText string `json:"spoiler_text"`
}

// status returns a post or a comment that the caller may see.
func (h *handler) status(r *route.Request, ref statusRef) (_ entity, source sourceJSON, err error) {
	var entities []entity
	if source.ID = ref.id(); ref.isReply() {
		var comment reaction.Comment
		if comment, err = h.Reactions.GetComment(r.Context(), r.Caller, ref.post, ref.comment); err != nil {
			return nil, source, err
		}
		source.Text = comment.Text
		entities, err = present(h, r, (*presenter).replies, comment)
	} else {
		var seen post.Seen
		if seen, err = h.Posts.Get(r.Context(), r.Caller, ref.post.Author, ref.post.ID); err != nil {
			return nil, source, err
		}
		source.Text, source.SpoilerText = seen.Caption, seen.Warning
		entities, err = present(h, r, (*presenter).statuses, seen.Post)
	}
	if err != nil {
		return nil, source, err
	}
	return entities[0], source, nil
}

func (h *handler) writeStatus(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	status, _, err := h.status(r, ref)
	if err != nil {
		return err
	}
	return writeJSON(w, status)
}

func (h *handler) source(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	_, source, err := h.status(r, ref)
	if err != nil {
		return err
	}
	return writeJSON(w, source)
}

// history has only the current version, since the site keeps no other. A status has every field of one.
func (h *handler) history(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	status, _, err := h.status(r, ref)
	if err != nil {
		return err
	}
	return writeList(w, []entity{status})
}

type statusFunc = func(http.ResponseWriter, *route.Request, statusRef) error

func (h *handler) reactors(list func(context.Context, blog.User, blog.PostRef, blog.Login) iter.Seq2[blog.User, error]) statusFunc {
	return func(w http.ResponseWriter, r *route.Request, ref statusRef) error {
		if ref.isReply() {
			return writeList(w, nil)
		}
		return h.writePeople(w, r, func(after blog.Login) iter.Seq2[blog.User, error] {
			return list(r.Context(), r.Caller, ref.post, after)
		})
	}
}

func (h *handler) like(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	if ref.isReply() {
		return invalid("on this site only posts can be liked, and not replies; like the post instead")
	}
	if err := h.Reactions.Like(r.Context(), r.Caller, ref.post); err != nil {
		return err
	}
	return h.writeStatus(w, r, ref)
}

func (h *handler) repost(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	if ref.isReply() {
		return invalid("on this site only posts can be boosted, and not replies; boost the post instead")
	}
	repost, err := h.Reactions.MakeRepost(r.Context(), r.Caller, ref.post)
	if err != nil {
		return err
	}
	seen, err := h.Posts.Get(r.Context(), r.Caller, ref.post.Author, ref.post.ID)
	if err != nil {
		return err
	}
	shown := *seen.Post
	shown.Via = new(repost.Row().Ref())
	return writeOne(h, w, r, (*presenter).statuses, &shown)
}

func (h *handler) takeBack(undo func(context.Context, blog.User, blog.PostRef) error) statusFunc {
	return func(w http.ResponseWriter, r *route.Request, ref statusRef) error {
		if !ref.isReply() {
			if err := undo(r.Context(), r.Caller, ref.post); err != nil {
				return err
			}
		}
		return h.writeStatus(w, r, ref)
	}
}
