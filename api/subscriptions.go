package api

import (
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) subscribe(w http.ResponseWriter, r *route.Request) error {
	author, err := r.Params.Login("username")
	if err != nil {
		return err
	}
	asked, err := h.Relations.Add(r.Context(), r.Caller.Login, author)
	switch {
	case err != nil:
		return err
	case asked:
		return writeText(w, http.StatusAccepted, fmt.Sprintf("%s has asked to subscribe to %s", r.Caller.Login, author))
	}
	return writeText(w, http.StatusOK, fmt.Sprintf("%s is subscribed to %s", r.Caller.Login, author))
}

func (h *handler) unsubscribe(w http.ResponseWriter, r *route.Request) error {
	author, err := r.Params.Login("username")
	if err != nil {
		return err
	}
	if err := h.Relations.Remove(r.Context(), r.Caller.Login, author); err != nil {
		return err
	}
	return writeText(w, http.StatusOK, fmt.Sprintf("%s is not subscribed to %s", r.Caller.Login, author))
}

// failInText is for the two routes that answer in plain text, and name an unknown user so too.
func failInText(w http.ResponseWriter, _ *route.Request, err error) {
	if blog.CodeOf(err) != blog.UnknownLogin {
		route.WriteProblem(w, err)
		return
	}
	_ = writeText(w, route.StatusUnknownLogin, blog.MessageOf(err)) // It fails only if the client has left.
}
