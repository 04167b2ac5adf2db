package api_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var loadSpec = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromFile("openapi.yaml") })

func specRouter(t *testing.T) routers.Router {
	spec, err := loadSpec()
	testenv.Check(t, err)
	router, err := gorillamux.NewRouter(spec)
	testenv.Check(t, err)
	return router
}

// serveOn serves a site whose every answer is checked against the spec.
func serveOn(t *testing.T, s store.Store, options app.Options) *apptest.Site {
	options.CacheBytes = apptest.CacheBytes
	running, router := apptest.Serve(t, apptest.Alone(s), options), specRouter(t)
	running.Inspect = func(request *http.Request, response *testenv.Response) {
		route, params, err := router.FindRoute(request)
		if err != nil {
			return // TestSpecHasExactlyTheRoutes holds the two lists together.
		}
		err = openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route, PathParams: params},
			Status:                 response.Status,
			Header:                 response.Header,
			Body:                   io.NopCloser(bytes.NewReader(response.Body)),
			Options:                &openapi3filter.Options{IncludeResponseStatus: true},
		})
		if err != nil {
			t.Errorf("%s %s: status %d is outside the spec: %.400v", request.Method, route.Path, response.Status, err)
		}
	}
	return running
}

func serve(t *testing.T, options app.Options) *apptest.Site {
	return serveOn(t, testenv.OpenSQLite(t, t.TempDir()), options)
}

func onEachStore(t *testing.T, test func(t *testing.T, running *apptest.Site)) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) { test(t, serveOn(t, s, app.Options{})) })
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q does not say %q", text, want)
	}
}

// concurrently returns the answers to n requests that are sent at once.
func concurrently(n int, send func(i int) *testenv.Response) []*testenv.Response {
	answers := make([]*testenv.Response, n)
	var senders sync.WaitGroup
	for i := range n {
		senders.Go(func() { answers[i] = send(i) })
	}
	senders.Wait()
	return answers
}

func countStatus(answers []*testenv.Response, status int) (count int) {
	for _, answer := range answers {
		if answer.Status == status {
			count++
		}
	}
	return count
}
