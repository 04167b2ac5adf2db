package e2e_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/img2web/img2web/internal/testenv"
)

// spanSink takes spans by OTLP over HTTP.
type spanSink struct {
	mu    sync.Mutex
	spans []*otlp.Span
	sent  strings.Builder
}

func (s *spanSink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A part of it does not parse.
	var request collector.ExportTraceServiceRequest
	if err := proto.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent.Write(body)
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			s.spans = append(s.spans, scope.GetSpans()...)
		}
	}
}

// under returns the spans of a parent.
func (s *spanSink) under(parent string) (children []*otlp.Span) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, span := range s.spans {
		if hex.EncodeToString(span.GetParentSpanId()) == parent {
			children = append(children, span)
		}
	}
	return children
}

func TestATraceReachesFromTheCallersSpanToTheQueries(t *testing.T) {
	t.Parallel()
	const trace, parent = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		sink := &spanSink{}
		endpoint := httptest.NewServer(sink)
		defer endpoint.Close()
		server := testenv.NewServer(t, flags...)
		server.Env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint.URL, "OTEL_SERVICE_NAME=our-photos"}
		server.Start()
		server.Do("POST", "/users?login=ada&password=hush-hush").Want(http.StatusCreated)
		bob := server.SignUp("bob")
		bob.Subscribe("ada", "bob")
		bob.Publish("hush-caption")
		bob.With("Traceparent", "00-"+trace+"-"+parent+"-01").Get("/feed?images=links").Want(http.StatusOK)
		testenv.Check(t, server.Stop())

		requests := sink.under(parent)
		if len(requests) != 1 || requests[0].GetName() != "GET /feed" || hex.EncodeToString(requests[0].GetTraceId()) != trace {
			t.Fatalf("the caller's span has %v", requests)
		}
		ofPosts := 0
		for _, query := range sink.under(hex.EncodeToString(requests[0].GetSpanId())) {
			if strings.Contains(query.String(), "FROM images") {
				ofPosts++
			}
		}
		if sent := sink.sent.String(); ofPosts != 2 || !strings.Contains(sent, "our-photos") || strings.Contains(sent, "hush") {
			t.Errorf("%d queries of posts are traced, for 2 followees; or the spans lack the service's name, or hold a secret", ofPosts)
		}
		wantText(t, server.Log(), `"caller":"bob"`, `"trace_id":"`+trace+`"`)
	})
}
