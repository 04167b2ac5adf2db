package web

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/words"
)

const (
	commentsPerPage = 100
	// replyParam is a login with which the form for a comment starts.
	replyParam = "reply"
)

func (h *handler) reactionRoutes() []route.Route {
	const post, react = "/app/posts/{login}/{id}", ratelimit.React
	return []route.Route{
		{Method: "POST", Path: post + "/like", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Like)},
		{Method: "POST", Path: post + "/unlike", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Unlike)},
		{Method: "POST", Path: post + "/repost", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Repost)},
		{Method: "POST", Path: post + "/unrepost", Access: actor, Class: react, Handle: onPathPost(h.Reactions.Unrepost)},
		{Method: "GET", Path: post + "/likes", Access: viewer, Class: read, Handle: h.show(h.likesPage)},
		{Method: "POST", Path: post + "/comments", Access: actor, Class: react, Handle: h.addComment},
		{Method: "POST", Path: post + "/comments/{comment}/delete", Access: actor, Class: react, Handle: h.deleteComment},
	}
}

// returnTo goes back to the form's page and, for a browser without scripts, to an element on it.
func returnTo(w http.ResponseWriter, r *route.Request, element, done string) error {
	from, _ := url.Parse(here(r)) // It has just been parsed.
	query := from.Query()
	if query.Del(replyParam); done != "" {
		query.Set(doneParam, done)
	}
	from.RawQuery, from.Fragment = query.Encode(), element
	return seeOther(w, from.String())
}

// onPathPost serves something that the caller does to the post that the path names.
func onPathPost(act func(ctx context.Context, caller blog.User, post blog.PostRef) error) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		post, err := r.PathRef()
		if err != nil {
			return err
		}
		if err := act(r.Context(), r.Caller, post); err != nil {
			return err
		}
		return returnTo(w, r, "reactions-"+post.ID.String(), "")
	}
}

type likers struct {
	Card   card
	People directory
}

func (h *handler) likesPage(r *route.Request) (page, error) {
	post, err := h.pathCard(r)
	if err != nil {
		return page{}, err
	}
	people, err := h.listPeople(r, h.plainEntryOf, func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
		return h.Reactions.Likers(ctx, viewer, post.Ref(), after)
	})
	return page{Template: "likes", Title: words.New("Likes"), Data: likers{post, people}}, err
}

// comment is one as the templates see it.
type comment struct {
	blog.Comment
	By    person
	Visit visit
}

func commentElement(id blog.ID) string { return "comment-" + id.String() }

func (c comment) Element() string { return commentElement(c.ID) }

func (c comment) PostPath() string { return refPath(c.Post) }

func (c comment) DeletePath() string {
	return postAppPath(c.Post) + "/comments/" + c.ID.String() + "/delete"
}

func (c comment) IsByCaller() bool { return c.Visit.Caller != nil && c.Visit.Caller.Login == c.Login }

func (c comment) MayDelete() bool {
	return c.Visit.Caller != nil && reaction.MayDelete(c.Visit.Caller.User, c.Comment)
}

// thread is one page of a post's comments, and the form for another.
type thread struct {
	Comments []comment
	IsFirst  bool
	Next     string
	Typed    string
}

func (h *handler) threadOf(r *route.Request, post blog.PostRef) (shown thread, _ error) {
	after, err := r.Params.ID("after")
	if err != nil {
		return shown, err
	}
	if login, err := blog.ParseAnyLogin(r.Params.Word(replyParam)); err == nil {
		shown.Typed = "@" + string(login) + " "
	}
	shown.IsFirst = after.IsZero()
	visit := h.visitOf(r)
	for seen, err := range h.Reactions.Comments(r.Context(), r.Caller, post, after) {
		if err != nil {
			return shown, err
		}
		if len(shown.Comments) == commentsPerPage {
			shown.Next = refPath(post) + "?after=" + shown.Comments[commentsPerPage-1].ID.String()
			break
		}
		shown.Comments = append(shown.Comments, comment{seen.Comment, person{seen.By}, visit})
	}
	return shown, nil
}

func (h *handler) addComment(w http.ResponseWriter, r *route.Request) error {
	post, err := r.PathRef()
	if err != nil {
		return err
	}
	text := tidy(r.Params.Text("text"))
	added, refusal := h.Reactions.AddComment(r.Context(), r.Caller, post, reaction.Draft{Text: text, IdempotencyKey: formKey(r)})
	if refusal == nil {
		address, _ := h.threadPageOf(r, added.Post, added.ID) // The comment is made, even if its page cannot be told.
		return showAt(w, cmp.Or(address, refPath(added.Post)), commentElement(added.ID), "commented")
	}
	detail, err := h.pathDetail(r)
	if err != nil {
		return refusal
	}
	if blog.CodeOf(refusal) == blog.IdempotencyConflict {
		refusal = blog.Errorf(blog.IdempotencyConflict, "this form has already made a comment; send it again only if you want both")
	}
	detail.Thread.Typed = text
	return refusedForm{refusal, detail.page(r)}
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
	if err := h.Reactions.DeleteComment(r.Context(), r.Caller, post, id); err != nil {
		return err
	}
	return returnTo(w, r, "comments", "comment-deleted")
}
