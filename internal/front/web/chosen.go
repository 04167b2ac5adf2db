package web

import (
	"context"
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	// chosenParam has the value of each item that is ticked in a list, and doParam that of the button which was pressed.
	chosenParam, doParam = "chosen", "do"
	mostChosen           = 1000
)

// bulkAction is what a button does to each ticked item.
type bulkAction struct {
	do   func(r *route.Request, item string) error
	done string
}

// forChosen serves the form of a moderator's list at a path.
func forChosen(path string, actions map[string]bulkAction) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		if err := r.Caller.CheckModerator(); err != nil {
			return err
		}
		action, known := actions[r.Params.Word(doParam)]
		if !known {
			return errNoneChosen
		}
		if err := eachChosen(r, action.do); err != nil {
			return err
		}
		return confirmNear(w, r, path, action.done)
	}
}

var errNoneChosen = blog.Errorf(blog.InvalidParameter, "tick 1 to %d in the list, and then press a button", mostChosen)

// eachChosen goes on past an item that is refused, and then says how many were, and why.
func eachChosen(r *route.Request, do func(r *route.Request, item string) error) error {
	chosen := r.Params.Texts(chosenParam)
	if len(chosen) == 0 || len(chosen) > mostChosen {
		return errNoneChosen
	}
	var refusals []error
	for _, item := range chosen {
		err := do(r, item)
		if route.StatusOf(err) >= http.StatusInternalServerError {
			return err
		}
		if err != nil {
			refusals = append(refusals, err)
		}
	}
	switch len(refusals) {
	case 0:
		return nil
	case len(chosen):
		return refusals[0]
	}
	return saidError{refusals[0], words.New("That is done for all but %d, so reload the page; %s.", len(refusals), reasonOf(refusals[0]))}
}

func parseRef(author, id string) (ref blog.PostRef, err error) {
	if ref.Author, err = blog.NamedLogin(author, blog.NotFound); err != nil {
		return ref, err
	}
	ref.ID, err = blog.ParsePostID(id)
	return ref, err
}

// onLogin makes the do of an action from a service's method.
func onLogin(act func(context.Context, blog.User, blog.Login) error) func(*route.Request, string) error {
	return func(r *route.Request, item string) error {
		login, err := blog.NamedLogin(item, blog.NotFound)
		if err != nil {
			return err
		}
		return act(r.Context(), r.Caller, login)
	}
}

// firstOf returns up to so many items, and whether there are more.
func firstOf[Item any](items iter.Seq2[Item, error], most int) (first []Item, hasMore bool, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, false, err
		}
		if len(first) == most {
			return first, true, nil
		}
		first = append(first, item)
	}
	return first, false, nil
}

// listing is a page of a plain list.
type listing[Item any] struct {
	Items []Item
	Next  string
}

// listingOf reads the page of a list that goes on from the id in after.
func listingOf[Item any](r *route.Request, list func(context.Context, blog.User, blog.ID) iter.Seq2[Item, error], idOf func(Item) blog.ID) (shown listing[Item], _ error) {
	const perPage = 50
	after, err := r.Params.ID("after")
	if err != nil {
		return shown, err
	}
	var hasMore bool
	if shown.Items, hasMore, err = firstOf(list(r.Context(), r.Caller, after), perPage); hasMore {
		shown.Next = "?after=" + idOf(shown.Items[perPage-1]).String()
	}
	return shown, err
}
