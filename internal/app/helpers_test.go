package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// do sends a request such as "PUT /blocks/bob", which must succeed.
func do(t *testing.T, caller *testenv.Client, request string, pairs ...string) *testenv.Response {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	answer := caller.Do(method, path, pairs...)
	if answer.Status < http.StatusOK || answer.Status >= http.StatusBadRequest {
		t.Fatalf("%s: status %d: %.300s (error: %v)", request, answer.Status, answer.Body, answer.Err)
	}
	return answer
}
