package api

import (
	"context"
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) subscribe(w http.ResponseWriter, r *route.Request) error {
	return changeSubscription(w, r, h.Subscriptions.Add, "%s is subscribed to %s")
}

func (h *handler) unsubscribe(w http.ResponseWriter, r *route.Request) error {
	return changeSubscription(w, r, h.Subscriptions.Remove, "%s is not subscribed to %s")
}

func changeSubscription(w http.ResponseWriter, r *route.Request, change func(ctx context.Context, reader, author blog.Login) error, outcome string) error {
	author, err := r.Params.Login("username")
	if err != nil {
		return err
	}
	if err := change(r.Context(), r.Caller.Login, author); err != nil {
		return err
	}
	return writeText(w, http.StatusOK, fmt.Sprintf(outcome, r.Caller.Login, author))
}

// failInText is for the two routes that answer in plain text, and name an unknown user so too.
func failInText(w http.ResponseWriter, _ *route.Request, err error) {
	if blog.CodeOf(err) != blog.UnknownLogin {
		route.WriteProblem(w, err)
		return
	}
	_ = writeText(w, route.StatusUnknownLogin, blog.MessageOf(err)) // It fails only if the client has left.
}
