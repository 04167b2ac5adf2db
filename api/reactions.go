package api

import (
	"context"
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/view"
)

func (h *handler) reactionRoutes() []route.Route {
	const react = ratelimit.React
	return []route.Route{
		{Method: "PUT", Path: "/posts/{login}/{id}/like", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Like)},
		{Method: "DELETE", Path: "/posts/{login}/{id}/like", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Unlike)},
		{Method: "GET", Path: "/posts/{login}/{id}/likes", Access: viewer, Class: read, Handle: listReactors(h.Reactions.Likers)},
		{Method: "PUT", Path: "/posts/{login}/{id}/repost", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Repost)},
		{Method: "DELETE", Path: "/posts/{login}/{id}/repost", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Unrepost)},
		{Method: "GET", Path: "/posts/{login}/{id}/reposts", Access: viewer, Class: read, Handle: listReactors(h.Reactions.Reposters)},
		{Method: "POST", Path: "/posts/{login}/{id}/comments", Access: actor, Class: react, Handle: h.addComment},
		{Method: "GET", Path: "/posts/{login}/{id}/comments", Access: viewer, Class: read, Handle: h.listComments},
		{Method: "DELETE", Path: "/posts/{login}/{id}/comments/{comment}", Access: actor, Class: react, ForAdmins: true, Handle: h.deleteComment},

		{Method: "GET", Path: "/notifications", Access: actor, Class: read, Handle: h.listNotifications},
		{Method: "POST", Path: "/notifications/read", Access: actor, Class: read, Handle: h.readNotifications},
	}
}

// onPathPost serves something that the caller does to the post that the path names.
func onPathPost(act func(ctx context.Context, caller blog.User, post blog.PostRef) error) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		post, err := r.PathRef()
		if err != nil {
			return err
		}
		return noContent(w, act(r.Context(), r.Caller, post))
	}
}

func listReactors(list func(context.Context, blog.User, blog.PostRef, blog.Login) iter.Seq2[blog.User, error]) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		post, err := r.PathRef()
		if err != nil {
			return err
		}
		return writeUsers(w, r, func(after blog.Login) iter.Seq2[blog.User, error] { return list(r.Context(), r.Caller, post, after) })
	}
}

type commentJSON struct {
	ID blog.ID `json:"id"`
	personJSON
	Text     string `json:"text"`
	PostedAt string `json:"posted_at"`
	// Visibility is only there if its writer narrowed it.
	Visibility blog.Visibility `json:"visibility,omitzero"`
}

func toCommentJSON(comment reaction.Comment, expand view.Expand) commentJSON {
	shown := commentJSON{
		ID: comment.ID, personJSON: toPersonJSON(comment.By, expand), Text: comment.Text, PostedAt: comment.ID.Time().Format(millisecondsUTC),
	}
	if comment.FollowersOnly {
		shown.Visibility = blog.FollowersOnly
	}
	return shown
}

func (h *handler) addComment(w http.ResponseWriter, r *route.Request) error {
	post, err := r.PathRef()
	if err != nil {
		return err
	}
	key, err := form.IdempotencyKey(r.Header)
	if err != nil {
		return err
	}
	expand, err := expansion(&r.Params)
	if err != nil {
		return err
	}
	visibility, err := blog.ParseVisibility(r.Params.Text(form.VisibilityParam))
	if err != nil {
		return err
	}
	comment, err := h.Reactions.AddComment(r.Context(), r.Caller, post, reaction.Draft{Text: r.Params.Text("text"), Visibility: visibility, IdempotencyKey: key})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, toCommentJSON(comment, expand))
}

func (h *handler) listComments(w http.ResponseWriter, r *route.Request) error {
	post, err := r.PathRef()
	if err != nil {
		return err
	}
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	expand, err := expansion(&r.Params)
	if err != nil {
		return err
	}
	return writeList(w, r, h.Reactions.Comments(r.Context(), r.Caller, post, after), func(comment reaction.Comment) (any, string) {
		return toCommentJSON(comment, expand), comment.ID.String()
	})
}

func (h *handler) deleteComment(w http.ResponseWriter, r *route.Request) error {
	post, err := r.PathRef()
	if err != nil {
		return err
	}
	id, err := r.PathID("comment")
	if err != nil {
		return err
	}
	return noContent(w, h.Reactions.DeleteComment(r.Context(), r.Caller, post, id))
}
