package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

// resetting is the form that a reset link leads to.
type resetting struct {
	Login blog.Login
	Code  string
}

func (h *handler) resetPage(r *route.Request) (page, error) {
	code := r.Params.Word("code")
	login, err := h.Accounts.CheckReset(r.Context(), code)
	return page{Template: "reset", Title: words.New("Choose a new password"), Data: resetting{login, code}}, err
}

func (h *handler) reset(w http.ResponseWriter, r *route.Request) error {
	shown, err := h.resetPage(r)
	if err != nil {
		return err
	}
	_, token, err := h.Accounts.Reset(r.Context(), r.Params.Word("code"), r.Params.Text("new_password"))
	if err != nil {
		return refusedForm{err, shown}
	}
	setSession(w, r, token)
	return confirmAt(w, "/", "password")
}
