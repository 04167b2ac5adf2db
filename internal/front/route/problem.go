package route

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
)

// StatusUnknownLogin is this API's own status for a parameter that names no user.
const StatusUnknownLogin = 434

var statuses = map[blog.Code]int{
	"":                       http.StatusOK,
	blog.InvalidParameter:    http.StatusBadRequest,
	blog.Unauthenticated:     http.StatusUnauthorized,
	blog.WrongPassword:       http.StatusUnauthorized,
	blog.Forbidden:           http.StatusForbidden,
	blog.SignupClosed:        http.StatusForbidden,
	blog.AwaitingApproval:    http.StatusForbidden,
	blog.Suspended:           http.StatusForbidden,
	blog.NotFound:            http.StatusNotFound,
	blog.MethodNotAllowed:    http.StatusMethodNotAllowed,
	blog.LoginTaken:          http.StatusConflict,
	blog.SubscriptionLimit:   http.StatusConflict,
	blog.IdempotencyConflict: http.StatusConflict,
	blog.ImportRunning:       http.StatusConflict,
	blog.TooLarge:            http.StatusRequestEntityTooLarge,
	blog.QuotaExceeded:       http.StatusRequestEntityTooLarge,
	blog.UnsupportedFormat:   http.StatusUnsupportedMediaType,
	blog.DamagedImage:        http.StatusUnprocessableEntity,
	blog.RateLimited:         http.StatusTooManyRequests,
	blog.UnknownLogin:        StatusUnknownLogin,
	blog.Unavailable:         http.StatusServiceUnavailable,
	blog.Internal:            http.StatusInternalServerError,
}

// StatusOf returns the HTTP status for an error.
func StatusOf(err error) int { return statuses[blog.CodeOf(err)] }

// Problem is the body of an error, as in RFC 9457.
type Problem struct {
	Status int       `json:"status"`
	Title  string    `json:"title"`
	Code   blog.Code `json:"code"`
	Detail string    `json:"detail"`
}

// WriteProblem answers with an error.
func WriteProblem(w http.ResponseWriter, err error) {
	status := StatusOf(err)
	problem := Problem{Status: status, Title: http.StatusText(status), Code: blog.CodeOf(err), Detail: blog.MessageOf(err)}
	switch status {
	case StatusUnknownLogin:
		problem.Title = "Unknown Login"
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		// A rate limit has given its own.
		w.Header().Set("Retry-After", cmp.Or(w.Header().Get("Retry-After"), "1"))
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem) // It fails only if the client has left.
}
